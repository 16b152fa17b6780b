package io.tallywatch.core;

/**
 * A sink is done with a batch, but some of its values will never be stored, usually because they
 * are too old. The engine counts them and goes on.
 */
public final class PointsRefusedException extends TallywatchException {
  private static final long serialVersionUID = 1L;

  private final long points;

  public PointsRefusedException(long points, String message) {
    super(ErrorKind.REFUSED, message);
    this.points = points;
  }

  /** How many output values were refused. */
  public long points() {
    return points;
  }
}
