package io.tallywatch.models.prophet;

/**
 * A repeating effect.
 *
 * @param days the length of the cycle
 * @param slots how many calendar units the cycle has, or 0 if it is a plain length of time
 * @param order the number of harmonics, unless the shape is {@link Shape#LEVELS}
 * @param automatic whether it is on only where the fit window can show it
 */
record Season(
    String name,
    double days,
    int slots,
    Shape shape,
    int order,
    double priorScale,
    Mode mode,
    boolean automatic) {
  static final long DAY = 86_400_000L;
  static final int MONTHS = 12;

  enum Shape {
    /** Harmonics of the time. */
    SMOOTH,
    /** Harmonics of the slot's number, so that a slot has one value throughout. */
    STEPPED,
    /** A free value for each slot. */
    LEVELS
  }

  int columns() {
    return shape == Shape.LEVELS ? slots : 2 * order;
  }

  /** Prophet's rule: two whole cycles, and more than one point to a cycle. */
  boolean isOn(long span, long shortestGap) {
    return !automatic || (span >= 2 * Math.floor(days) * DAY && shortestGap < days * DAY);
  }

  /** Drops what is too fine for one point per {@code window} to show, as its fit would be wild. */
  Season seenThrough(long window) {
    double windows = days * DAY / window;
    int visible = (int) Math.min(order, Math.ceil(windows / 2) - 1);
    if (shape == Shape.SMOOTH) {
      return new Season(name, days, slots, shape, visible, priorScale, mode, automatic);
    }
    return windows >= slots
        ? this
        : new Season(name, days, slots, Shape.SMOOTH, visible, priorScale, mode, automatic);
  }
}
