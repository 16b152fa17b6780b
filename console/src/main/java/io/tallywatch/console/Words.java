package io.tallywatch.console;

import io.tallywatch.models.internal.Scalars;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Numbers, times and foreign text as a person reads them. */
public final class Words {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static final int DIGITS = 4;

  private Words() {}

  /** Escapes whatever could break a line or steer a terminal. */
  public static String oneLine(String text) {
    StringBuilder line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n') {
        line.append("\\n");
      } else if (Character.isISOControl(c) || breaksOrReorders(c)) {
        line.append("\\u%04x".formatted((int) c));
      } else {
        line.append(c);
      }
    }
    return line.toString();
  }

  /**
   * Unicode's line breaks, and the direction marks that would turn the figures after them round.
   */
  private static boolean breaksOrReorders(char c) {
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  }

  /** Such as "1 file" or "1,200 files". */
  public static String count(long count, String noun) {
    return count(count, noun, noun + "s");
  }

  public static String count(long count, String one, String many) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? one : many);
  }

  /** Four significant digits, or all of those before the point. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    double size = Math.abs(value);
    if (size >= 1e12 || (size < 1e-4 && size > 0)) {
      return String.format(Locale.ROOT, "%.3e", value);
    }
    return size >= 1000
        ? Long.toString(Math.round(value))
        : exact(new BigDecimal(value).round(new MathContext(DIGITS)));
  }

  /** Every digit, with no exponent and no trailing zero. */
  public static String exact(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }

  public static String time(long millis, ZoneId zone) {
    return TIME.format(Instant.ofEpochMilli(millis).atZone(zone));
  }

  public static String duration(long millis) {
    return Scalars.format(Duration.ofMillis(millis));
  }
}
