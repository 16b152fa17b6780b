package io.tallywatch.writer.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Writes numbers as ASCII that JSON, CSV and Prometheus all read, without allocating.
 *
 * <p>Each method returns the position after the text, and may overwrite all of the {@link #ROOM}
 * bytes from its start.
 */
public final class Numbers {
  public static final int ROOM = 32;

  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030_3030_3030_3030L;
  private static final long ZERO_POINT_ZEROS = 0x3030_3030_3030_2E30L;
  private static final long E8 = 100_000_000L;
  private static final long E15 = 1_000_000_000_000_000L;
  private static final long LARGEST_DIGITS = 179_769_313_486_231L;
  private static final int POWER_BIAS = 308;
  private static final double[] POWERS = new double[2 * POWER_BIAS + 2];
  private static final int[] FOUR_DIGITS = new int[10_000];

  static {
    for (int i = 0; i < FOUR_DIGITS.length; i++) {
      FOUR_DIGITS[i] = i / 1_000 | (i / 100 % 10) << 8 | (i / 10 % 10) << 16 | (i % 10) << 24;
    }
    for (int i = 0; i < POWERS.length; i++) {
      POWERS[i] = Double.parseDouble("1e" + (i - POWER_BIAS));
    }
  }

  private Numbers() {}

  /**
   * Writes a finite value to 15 significant digits, without trailing zeros; from 10^15 to 10^18, as
   * the nearest whole number.
   *
   * <p>Fifteen is the most digits that one multiplication gets right: its errors add up to less
   * than half a unit of the last one, so a number typed with that many comes out as it was typed.
   * Fewer would take the same work, and VictoriaMetrics keeps up to 15 of large values.
   */
  public static int write(double value, byte[] out, int at) {
    if (value == 0) {
      out[at] = '0';
      return at + 1;
    }
    out[at] = '-';
    at += (int) (Double.doubleToRawLongBits(value) >>> 63);
    double size = Math.abs(value);
    if (size >= 1e15 && size < 1e18) {
      return writeWhole(Math.round(size), out, at);
    }
    int raised = 0;
    // The power that a tiny value needs is beyond a double. 1e22 is the largest exact one.
    for (; size < 1e-290; raised += 22) {
      size *= 1e22;
    }
    // 78913 / 2^18 is log10(2), so this is the decimal exponent or one less.
    int exponent = (Math.getExponent(size) * 78913) >> 18;
    if (size >= POWERS[POWER_BIAS + exponent + 1]) {
      exponent++;
    }
    long digits = (long) (size * POWERS[POWER_BIAS + 14 - exponent] + 0.5);
    if (digits == E15) {
      digits /= 10;
      exponent++;
    }
    exponent -= raised;
    if (exponent >= 0 && exponent < 15) {
      return writeDigits(digits, exponent + 1, out, at);
    }
    if (exponent < 0 && exponent >= -6) {
      EIGHT_BYTES.set(out, at, ZERO_POINT_ZEROS);
      return writeDigits(digits, 0, out, at + 1 - exponent);
    }
    // Rounded up, the largest doubles would be read as infinity.
    at = writeDigits(exponent == 308 ? Math.min(digits, LARGEST_DIGITS) : digits, 1, out, at);
    out[at] = 'e';
    return writeWhole(exponent, out, at + 1);
  }

  public static int writeWhole(long value, byte[] out, int at) {
    if (value < 0) {
      out[at++] = '-';
    } else if (value == 0) {
      out[at] = '0';
      return at + 1;
    }
    // Dividing before taking the sign off keeps Long.MIN_VALUE in range.
    long high = Math.abs(value / E8);
    long low = spread(Math.abs(value % E8));
    if (high == 0) {
      return writeTrimmed(low, out, at);
    }
    at = high < E8 ? writeTrimmed(spread(high), out, at) : writeWhole(high, out, at);
    EIGHT_BYTES.set(out, at, low | ZEROS);
    return at + 8;
  }

  private static int writeTrimmed(long spread, byte[] out, int at) {
    int leadingZeros = Long.numberOfTrailingZeros(spread) >>> 3;
    EIGHT_BYTES.set(out, at, (spread | ZEROS) >>> (8 * leadingZeros));
    return at + 8 - leadingZeros;
  }

  /** Writes 15 digits, with a point after the first {@code whole} of them unless that is 0. */
  private static int writeDigits(long digits, int whole, byte[] out, int at) {
    long top = digits / 10_000_000;
    long first = spread(top);
    long second = spread((digits - top * 10_000_000) * 10);
    int count =
        second == 0
            ? 8 - (Long.numberOfLeadingZeros(first) >>> 3)
            : 16 - (Long.numberOfLeadingZeros(second) >>> 3);
    first |= ZEROS;
    second |= ZEROS;
    EIGHT_BYTES.set(out, at, first);
    EIGHT_BYTES.set(out, at + 8, second);
    if (whole == 0 || count <= whole) {
      return at + Math.max(count, whole);
    }
    out[at + whole] = '.';
    if (whole < 8) {
      EIGHT_BYTES.set(out, at + whole + 1, first >>> (8 * whole));
      EIGHT_BYTES.set(out, at + 9, second);
    } else {
      EIGHT_BYTES.set(out, at + whole + 1, second >>> (8 * (whole - 8)));
    }
    return at + count + 1;
  }

  /** Gives each of the eight digits of {@code value} a byte, the first digit the lowest. */
  private static long spread(long value) {
    // This divides by 10,000.
    int upper = (int) ((value * 109_951_163) >>> 40);
    return FOUR_DIGITS[upper] | (long) FOUR_DIGITS[(int) value - upper * 10_000] << 32;
  }
}
