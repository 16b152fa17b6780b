package io.tallywatch.reader.internal;

/** Rounds digits that have already been scanned, sparing a general parser's second pass. */
final class Decimals {
  /** This many digits always fit in a long. */
  static final int MAX_DIGITS = 18;

  private static final double MARGIN = 0x1p-40;

  /** Each of these is exact. */
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17
  };

  private Decimals() {}

  /** The double nearest to {@code digits / 10^decimals}, or NaN if that is too close to call. */
  static double toDouble(long digits, int decimals) {
    double power = POWERS_OF_TEN[decimals];
    double rounded = (double) digits;
    double quotient = rounded / power;
    if (digits <= 1L << 53) {
      // Both operands are exact, so the division rounds correctly.
      return quotient;
    }
    double product = quotient * power;
    double remainder = (rounded - product) - productError(quotient, power, product);
    double correction = (remainder + (double) (digits - (long) rounded)) / power;
    // The correction has been rounded twice, by far less than the margin.
    double result = quotient + correction * (1 - MARGIN);
    return result == quotient + correction * (1 + MARGIN) ? result : Double.NaN;
  }

  /** Dekker's exact {@code a * b - product}. Math.fma is very slow on processors that lack it. */
  private static double productError(double a, double b, double product) {
    double aHigh = upperHalf(a);
    double bHigh = upperHalf(b);
    double aLow = a - aHigh;
    double bLow = b - bHigh;
    return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  }

  private static double upperHalf(double value) {
    double scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
  }
}
