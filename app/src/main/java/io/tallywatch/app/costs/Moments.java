package io.tallywatch.app.costs;

import io.tallywatch.config.Instants;
import io.tallywatch.console.Failures;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Times as people type them. */
public final class Moments {
  private static final String BASIC_DATE = "(\\d{4})(\\d\\d)(\\d\\d)";

  private Moments() {}

  /** {@code flag} names the text in an error. */
  public static Instant parse(String flag, String text, ZoneId zone, Instant now) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    if (word.equals("now")) {
      return now.truncatedTo(ChronoUnit.SECONDS);
    }
    try {
      return Instants.parse(asIso(word, LocalDate.ofInstant(now, zone)), zone);
    } catch (IllegalArgumentException e) {
      throw Failures.usage(
          "%s must be such as 2026-06, 2026-06-01, 2026-06-01T12:00, today, 7d or Unix seconds, got '%s'"
              .formatted(flag, text));
    }
  }

  /** Left as they are, 2026 and 20260601 would count as seconds, and mean a time in 1970. */
  private static String asIso(String word, LocalDate today) {
    if (word.matches("\\d{1,4}d")) {
      return today.minusDays(Integer.parseInt(word.replace("d", ""))).toString();
    }
    return switch (word) {
      case "today" -> today.toString();
      case "yesterday" -> today.minusDays(1).toString();
      case "this-month" -> today.withDayOfMonth(1).toString();
      case "last-month" -> today.withDayOfMonth(1).minusMonths(1).toString();
      default ->
          word.replaceFirst("^\\d{4}$", "$0-01")
              .replaceFirst("^(\\d{4})-?(\\d\\d)$", "$1-$2-01")
              .replaceFirst("^" + BASIC_DATE + "$", "$1-$2-$3")
              .replaceFirst("^" + BASIC_DATE + "t(\\d\\d)(\\d\\d)(\\d\\d)", "$1-$2-$3t$4:$5:$6");
    };
  }
}
