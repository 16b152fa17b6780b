package io.tallywatch.config;

import io.tallywatch.core.internal.Internal;
import io.tallywatch.models.internal.Scalars;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads points in time as configs and command lines give them.
 *
 * <pre>{@code
 * Instants.parse("2025-05-08 03:00+02");
 * Instants.parse("1746666000.5");
 * }</pre>
 */
@Internal
public final class Instants {
  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?))?"
              + " ?(Z|[-+]\\d\\d(?::?\\d\\d)?)?");
  private static final Pattern SECONDS = Pattern.compile("-?[\\d_]+(\\.\\d*)?([eE]\\+?\\d+)?");
  private static final long YEAR_10000 = 253_402_300_800L;

  private Instants() {}

  /** As {@link #parse(String, ZoneId)}, in UTC. */
  public static Instant parse(String text) {
    return parse(text, ZoneOffset.UTC);
  }

  /**
   * Unix seconds, or an ISO 8601 date with or without time and offset.
   *
   * @param zone the zone of a text that has no offset
   * @throws IllegalArgumentException with a message that can follow an option's name
   */
  public static Instant parse(String text, ZoneId zone) {
    return SECONDS.matcher(text.strip()).matches() ? seconds(text) : iso(text, zone);
  }

  static Instant seconds(String text) {
    double seconds = Scalars.finiteNumber(text);
    if (Math.abs(seconds) >= YEAR_10000) {
      throw new IllegalArgumentException(
          "must be Unix seconds, got '%s'; divide milliseconds by 1000".formatted(text));
    }
    return Instant.ofEpochMilli(Math.round(seconds * 1000));
  }

  static Instant iso(String text, ZoneId zone) {
    String problem = "must be a time such as 2025-05-08T03:00:00Z, got '%s'".formatted(text);
    Matcher parts = ISO.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(problem);
    }
    try {
      return LocalDate.parse(parts.group(1))
          .atTime(parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2)))
          .atZone(parts.group(3) == null ? zone : ZoneOffset.of(parts.group(3)))
          .toInstant();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(problem, e);
    }
  }
}
