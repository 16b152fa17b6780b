package io.tallywatch.app.wire;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as CloudKitty's API spells them. */
public final class Times {
  /** No time that a request can spell lies outside these two. */
  public static final Instant EARLIEST = Instant.parse("-0001-12-31T00:00:00Z");

  public static final Instant LATEST = Instant.parse("+10000-01-02T00:00:00Z");

  // A plus that a query left unescaped arrives as a space.
  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{4})-?(\\d\\d)-?(\\d\\d)"
              + "(?:[T ](\\d\\d)(?::?(\\d\\d)(?::?(\\d\\d)(?:\\.\\d+)?)?)?"
              + "(Z|[-+ ]\\d\\d(?::?\\d\\d)?)?)?");

  private Times() {}

  /**
   * Reads ISO 8601, extended or basic, down to a bare date. Like CloudKitty, it keeps whole seconds
   * only.
   */
  static Instant parse(String text, ZoneId zone) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new DateTimeException(text);
    }
    String offset = parts.group(7);
    return LocalDateTime.of(
            number(parts, 1),
            number(parts, 2),
            number(parts, 3),
            number(parts, 4),
            number(parts, 5),
            number(parts, 6))
        .atZone(offset == null ? zone : ZoneOffset.of(offset.replace(' ', '+')))
        .toInstant();
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
  }

  /** In UTC with no zone, as in version 1. */
  public static String bare(Instant time) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.atOffset(ZoneOffset.UTC));
  }

  /** In UTC with its offset, as in version 2. */
  public static String withOffset(Instant time) {
    return bare(time) + "+00:00";
  }
}
