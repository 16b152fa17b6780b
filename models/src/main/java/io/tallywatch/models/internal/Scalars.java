package io.tallywatch.models.internal;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads settings from text as loosely as vmanomaly does. Each method throws {@link
 * IllegalArgumentException} with a message that follows the key's name.
 */
public final class Scalars {
  private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?");
  private static final Pattern INFINITY = Pattern.compile("[-+]?\\.?inf(inity)?");
  private static final Pattern DURATION_PART =
      Pattern.compile("t?(\\d{1,18}(?:\\.\\d{1,18})?) ?(ms|min|[smhdwy]) ?");
  private static final Duration DAY = Duration.ofDays(1);

  /** Far beyond the idiom 1000w, and far from overflowing a time in milliseconds. */
  private static final Duration LONGEST = DAY.multipliedBy(365_000);

  private Scalars() {}

  /** A number, or infinity spelled {@code inf}, {@code -inf} or {@code .inf}. */
  public static double number(String text) {
    String plain = plain(text).replace("_", "");
    if (INFINITY.matcher(plain).matches()) {
      return plain.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    if (plain.length() > 400 || !NUMBER.matcher(plain).matches()) {
      throw mustBe("a number", text);
    }
    return Double.parseDouble(plain);
  }

  public static double finiteNumber(String text) {
    double number = number(text);
    if (!Double.isFinite(number)) {
      throw mustBe("a finite number", text);
    }
    return number;
  }

  public static int integer(String text) {
    double number = number(text);
    if (number != (int) number) {
      throw mustBe("a whole number up to " + Integer.MAX_VALUE, text);
    }
    return (int) number;
  }

  public static boolean flag(String text) {
    return switch (plain(text)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw mustBe("true or false", text);
    };
  }

  public static <E extends Enum<E>> E choice(String text, Class<E> type) {
    List<String> names = Arrays.stream(type.getEnumConstants()).map(e -> plain(e.name())).toList();
    int index = names.indexOf(plain(text));
    if (index < 0) {
      throw mustBe("one of " + String.join(", ", names), text);
    }
    return type.getEnumConstants()[index];
  }

  /**
   * Numbers with the units {@code ms s m h d w y}, alone or in a row, or ISO 8601 with or without
   * its T. M means minutes, so ISO's months are refused rather than misread.
   */
  public static Duration duration(String text) {
    String rest = plain(text);
    boolean negative = rest.startsWith("-");
    rest = rest.replaceFirst("^[-+]", "");
    if (rest.equals("0")) {
      return Duration.ZERO;
    }
    if (rest.matches("p[^th]*m(?!s).*")) {
      throw mustBe("a fixed length, which months are not: write P30D, or PT1M for a minute", text);
    }
    Matcher part = DURATION_PART.matcher(rest);
    BigDecimal millis = BigDecimal.ZERO;
    int at = rest.startsWith("p") ? 1 : 0;
    do {
      if (!part.region(at, rest.length()).lookingAt()) {
        throw mustBe("a duration such as 30s, 5m, 1h30m, 14d or P7D", text);
      }
      BigDecimal unit = BigDecimal.valueOf(unit(part.group(2)).toMillis());
      millis = millis.add(new BigDecimal(part.group(1)).multiply(unit));
      at = part.end();
    } while (at < rest.length());
    if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
      throw mustBe("at most 1000y", text);
    }
    return Duration.ofMillis(negative ? -millis.longValue() : millis.longValue());
  }

  /** The short form that {@link #duration} reads, such as {@code 1h30m}. */
  public static String format(Duration duration) {
    StringBuilder text = new StringBuilder(duration.isNegative() ? "-" : "");
    long left = duration.abs().toMillis();
    for (String name : List.of("d", "h", "m", "s", "ms")) {
      long unit = unit(name).toMillis();
      if (left >= unit) {
        text.append(left / unit).append(name);
        left %= unit;
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  private static Duration unit(String name) {
    return switch (name) {
      case "ms" -> Duration.ofMillis(1);
      case "s" -> Duration.ofSeconds(1);
      case "m", "min" -> Duration.ofMinutes(1);
      case "h" -> Duration.ofHours(1);
      case "d" -> DAY;
      case "w" -> DAY.multipliedBy(7);
      default -> DAY.multipliedBy(365);
    };
  }

  private static String plain(String text) {
    return text.strip().toLowerCase(Locale.ROOT);
  }

  private static IllegalArgumentException mustBe(String expected, String text) {
    return new IllegalArgumentException("must be %s, got '%s'".formatted(expected, text));
  }
}
