package io.tallywatch.models;

/**
 * The user's rules for turning any model's estimate into {@code anomaly_score}.
 *
 * <pre>{@code
 * Policy.DEFAULT.withDirection(Direction.ABOVE_EXPECTED).withMinRelativeDeviation(Sides.both(15));
 * }</pre>
 *
 * @param dataRange the values that are possible at all
 * @param direction which side of the expected value can score
 * @param minDeviation distances from the expected value under which the score is 0
 * @param minRelativeDeviation the same, in percent of the expected value
 * @param scale multiplies each half of the band
 * @param clip whether to clamp the band to {@code dataRange}
 * @param outsideScore the score of a value outside {@code dataRange}
 */
public record Policy(
    Range dataRange,
    Direction direction,
    Sides minDeviation,
    Sides minRelativeDeviation,
    Sides scale,
    boolean clip,
    double outsideScore) {
  public static final Policy DEFAULT =
      new Policy(
          Range.UNBOUNDED,
          Direction.BOTH,
          Sides.both(0),
          Sides.both(0),
          Sides.both(1),
          false,
          1.01);

  /** Keeps the score finite when a band has no width. */
  private static final double MIN_RELATIVE_WIDTH = 1e-9;

  private static final double MAX_SCORE = 1e300;

  /** The side of the expected value that counts. */
  public enum Direction {
    BOTH,
    ABOVE_EXPECTED,
    BELOW_EXPECTED
  }

  /** From {@code min} to {@code max}, both included; either may be infinite. */
  public record Range(double min, double max) {
    public static final Range UNBOUNDED =
        new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    public Range {
      if (!(min <= max)) {
        throw new ParameterException(
            "data_range", "must be [low, high] with low <= high, got [%s, %s]".formatted(min, max));
      }
    }

    boolean excludes(double value) {
      return value < min || value > max;
    }

    double clamp(double value) {
      return Math.max(min, Math.min(max, value));
    }
  }

  /** A number for each side of the expected value. */
  public record Sides(double below, double above) {
    public static Sides both(double value) {
      return new Sides(value, value);
    }

    double of(double deviation) {
      return deviation < 0 ? below : above;
    }

    private double least() {
      return Math.min(below, above);
    }
  }

  public Policy {
    if (!(minDeviation.least() >= 0)) {
      throw new ParameterException("min_dev_from_expected", "must be 0 or more");
    }
    if (!(minRelativeDeviation.least() >= 0)) {
      throw new ParameterException("min_rel_dev_from_expected", "must be 0 or more");
    }
    if (!(scale.least() > 0) || !Double.isFinite(scale.below + scale.above)) {
      throw new ParameterException("scale", "must be finite and above 0");
    }
    if (!Double.isFinite(outsideScore) || outsideScore < 0) {
      throw new ParameterException(
          "anomaly_score_outside_data_range", "must be finite and 0 or more, got " + outsideScore);
    }
  }

  public Policy withDataRange(Range dataRange) {
    return new Policy(
        dataRange, direction, minDeviation, minRelativeDeviation, scale, clip, outsideScore);
  }

  public Policy withDirection(Direction direction) {
    return new Policy(
        dataRange, direction, minDeviation, minRelativeDeviation, scale, clip, outsideScore);
  }

  public Policy withMinDeviation(Sides minDeviation) {
    return new Policy(
        dataRange, direction, minDeviation, minRelativeDeviation, scale, clip, outsideScore);
  }

  public Policy withMinRelativeDeviation(Sides minRelativeDeviation) {
    return new Policy(
        dataRange, direction, minDeviation, minRelativeDeviation, scale, clip, outsideScore);
  }

  public Policy withScale(Sides scale) {
    return new Policy(
        dataRange, direction, minDeviation, minRelativeDeviation, scale, clip, outsideScore);
  }

  public Policy withClip(boolean clip) {
    return new Policy(
        dataRange, direction, minDeviation, minRelativeDeviation, scale, clip, outsideScore);
  }

  public Policy withOutsideScore(double outsideScore) {
    return new Policy(
        dataRange, direction, minDeviation, minRelativeDeviation, scale, clip, outsideScore);
  }

  /** Finishes a detector's estimate of {@code y}: shapes its bands, and sets score and reason. */
  public void apply(double y, Estimate estimate) {
    double[] columns = estimate.columns;
    double score = score(y, estimate);
    for (int at = Estimate.BANDS; at < estimate.bandsEnd; at += 3) {
      double yhat = columns[at];
      columns[at] = clipped(yhat);
      columns[at + 1] = bound(yhat, columns[at + 1], scale.below);
      columns[at + 2] = bound(yhat, columns[at + 2], scale.above);
    }
    columns[Estimate.SCORE] = score;
    columns[Estimate.Y] = y;
    estimate.reason = reason(y, estimate);
  }

  /** The score that {@link #apply} would give, leaving the estimate as it is. */
  public double score(double y, Estimate estimate) {
    if (!Double.isFinite(y)) {
      return Double.NaN;
    }
    if (dataRange.excludes(y)) {
      return outsideScore;
    }
    double yhat = clipped(estimate.yhat());
    if (estimate.warmupLeft > 0 || dataRange.excludes(yhat) || ignores(y, yhat)) {
      return 0;
    }
    double deviation = y - yhat;
    double score;
    if (Double.isNaN(estimate.score())) {
      double edge = deviation < 0 ? estimate.lower() : estimate.upper();
      double bound = bound(estimate.yhat(), edge, scale.of(deviation));
      double width = deviation < 0 ? yhat - bound : bound - yhat;
      score =
          Math.abs(deviation) / Math.max(width, MIN_RELATIVE_WIDTH * Math.max(1, Math.abs(yhat)));
    } else {
      score = estimate.score() / scale.of(deviation);
    }
    // NaN here means that the detector expected nothing, which is no evidence of an anomaly.
    return score > 0 ? Math.min(score, MAX_SCORE) : 0;
  }

  /** Whether the direction or a minimum deviation silences {@code y} beside {@code yhat}. */
  public boolean ignores(double y, double yhat) {
    double deviation = y - yhat;
    double distance = Math.abs(deviation);
    double percent = minRelativeDeviation.of(deviation);
    // Ratio against ratio, so that exactly 7% passes a 7% gate: 0.07 * 100 is just above 7.
    return (direction == Direction.ABOVE_EXPECTED && deviation <= 0)
        || (direction == Direction.BELOW_EXPECTED && deviation >= 0)
        || distance < minDeviation.of(deviation)
        || (percent > 0 && distance / Math.abs(yhat) < percent / 100);
  }

  private double bound(double yhat, double edge, double factor) {
    return clipped(factor == 1 ? edge : yhat + factor * (edge - yhat));
  }

  private double clipped(double value) {
    return clip ? dataRange.clamp(value) : value;
  }

  private Reason reason(double y, Estimate estimate) {
    if (!Double.isFinite(y)) {
      return Reason.NO_VALUE;
    }
    if (dataRange.excludes(y)) {
      return Reason.OUTSIDE_DATA_RANGE;
    }
    if (estimate.score() <= 1) {
      return estimate.warmupLeft > 0 ? Reason.WARMING_UP : Reason.NORMAL;
    }
    if (estimate.reason != Reason.NORMAL) {
      return estimate.reason;
    }
    if (Double.isNaN(estimate.yhat())) {
      return Reason.UNUSUAL;
    }
    return y < estimate.yhat() ? Reason.BELOW_EXPECTED : Reason.ABOVE_EXPECTED;
  }
}
