package io.tallywatch.models.adaptive;

/**
 * The model's time scales at one step. Each is a length of time, but at least a number of points,
 * so that alerts per week hardly depend on the step.
 */
record Pace(long step) {
  static final long HOUR = 3_600_000;
  static final long DAY = 24 * HOUR;

  /** The points in a block: the unit whose extremes a signal is judged by. */
  int block() {
    return (int) Math.max(6, HOUR / step);
  }

  /** The blocks in two days, but at least enough to have quantiles. */
  int blocksInTwoDays() {
    return (int) Math.max(8, 2 * DAY / (block() * step));
  }

  /** The weight of one point in an average over that time, or that many points if longer. */
  double rate(double millis, double points) {
    return 1 / Math.max(points, millis / step);
  }
}
