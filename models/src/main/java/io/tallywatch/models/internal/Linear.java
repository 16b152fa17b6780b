package io.tallywatch.models.internal;

/** Linear interpolation that holds even where {@code high - low} overflows. */
public final class Linear {
  private Linear() {}

  /** The value at {@code share} of the way; exact at both ends, and when they are equal. */
  public static double between(double low, double high, double share) {
    double span = high - low;
    if (span == Double.POSITIVE_INFINITY) {
      return (1 - share) * low + share * high;
    }
    return share < 0.5 ? low + share * span : high - (1 - share) * span;
  }

  /** The inverse of {@link #between}, kept within 0 and 1. Needs {@code low < high}. */
  static double share(double low, double high, double value) {
    if (value <= low) {
      return 0;
    }
    if (value >= high) {
      return 1;
    }
    double span = high - low;
    return span == Double.POSITIVE_INFINITY
        ? (value / 2 - low / 2) / (high / 2 - low / 2)
        : (value - low) / span;
  }
}
