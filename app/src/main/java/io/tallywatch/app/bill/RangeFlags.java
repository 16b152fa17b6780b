package io.tallywatch.app.bill;

import io.tallywatch.app.costs.Moments;
import io.tallywatch.console.Failures;
import io.tallywatch.rating.Period;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A range of time, as people type it. */
final class RangeFlags {
  static final String MONTH = "(?i)\\d{4}-(0[1-9]|1[0-2])|(this|last)-month";

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description =
          "Where the range begins: 2026-06, 2026-06-01, 2026-06-01T12:00, Unix seconds, now, today,"
              + " yesterday, 7d (days before today), this-month or last-month.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "Where it ends. This moment is left out: June is --from 2026-06 --to 2026-07.")
  @Nullable String to;

  @Option(
      names = "--month",
      paramLabel = "MONTH",
      description = "A whole month in place of both: 2026-06, this-month or last-month.")
  @Nullable String month;

  boolean isGiven() {
    return month != null || from != null || to != null;
  }

  boolean hasBothEnds() {
    return month != null || (from != null && to != null);
  }

  /** With no end, the range ends with this month; with no begin, it begins with its last month. */
  Period range(ZoneId zone, Instant now) {
    if (month != null) {
      if (from != null || to != null) {
        throw Failures.usage("give either --month, or --from and --to");
      }
      if (!month.strip().matches(MONTH)) {
        throw Failures.usage(
            "--month must be such as 2026-06, this-month or last-month, got '%s'".formatted(month));
      }
      return Span.MONTH.around(Moments.parse("--month", month, zone, now), zone);
    }
    Instant end =
        to == null ? Span.MONTH.around(now, zone).end() : Moments.parse("--to", to, zone, now);
    Instant begin =
        from == null
            ? Span.MONTH.around(end.minusMillis(1), zone).begin()
            : Moments.parse("--from", from, zone, now);
    if (!begin.isBefore(end)) {
      throw Failures.usage(
          "--to must be later than --from, got %s; the end is left out, so June is --from 2026-06 --to 2026-07"
              .formatted(spell(begin, zone) + " to " + spell(end, zone)));
    }
    return new Period(begin, end);
  }

  /** ISO 8601 with the zone's offset, which these flags read back. */
  static String spell(Instant time, ZoneId zone) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(zone));
  }

  static String spell(Period range, ZoneId zone) {
    return spell(range.begin(), zone) + " to " + spell(range.end(), zone);
  }
}
