package io.tallywatch.rating.internal.analysis;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Period;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.stream.IntStream;

/** Time cut into slots of an hour or a period, and which earlier slots are comparable to each. */
final class Grid {
  /** Three weeks to learn from, before the longest anomaly that could reach into a range. */
  private static final int LEAD_DAYS = 35;

  private static final Duration LONGEST_RANGE = Duration.ofDays(400);

  private final Period span;
  private final long slotMillis;
  private final int[][] alike;
  private final int[] weekBefore;

  Grid(Period range, ZoneId zone, Duration periodLength) {
    if (range.length().compareTo(LONGEST_RANGE) > 0) {
      throw new TallywatchException(
          ErrorKind.LIMIT_EXCEEDED, "the range is over 400 days long; choose a shorter one");
    }
    span =
        new Period(
            LocalDate.ofInstant(range.begin(), zone)
                .minusDays(LEAD_DAYS)
                .atStartOfDay(zone)
                .toInstant(),
            range.end());
    long period = periodLength.toMillis();
    slotMillis = (Duration.ofHours(1).toMillis() + period - 1) / period * period;
    alike = new int[slotOf(span.end().minusMillis(1)) + 1][];
    weekBefore = new int[alike.length];
    for (int slot = 0; slot < alike.length; slot++) {
      int own = slot;
      ZonedDateTime time = begin(slot).atZone(zone);
      alike[slot] =
          IntStream.rangeClosed(1, LEAD_DAYS)
              .mapToObj(time::minusDays)
              .filter(
                  earlier -> isWeekend(earlier.getDayOfWeek()) == isWeekend(time.getDayOfWeek()))
              .mapToInt(earlier -> slotOf(earlier.toInstant()))
              .filter(earlier -> earlier >= 0 && earlier < own)
              .distinct()
              .toArray();
      weekBefore[slot] = Math.min(slot - 1, slotOf(time.minusWeeks(1).toInstant()));
    }
  }

  static boolean isWeekend(DayOfWeek day) {
    return day == DayOfWeek.SATURDAY || day == DayOfWeek.SUNDAY;
  }

  Period span() {
    return span;
  }

  int size() {
    return alike.length;
  }

  int slotsADay() {
    return (int) Math.max(1, Duration.ofDays(1).toMillis() / slotMillis);
  }

  int slotOf(Instant time) {
    return (int) Math.floorDiv(Duration.between(span.begin(), time).toMillis(), slotMillis);
  }

  Instant begin(int slot) {
    return span.begin().plusMillis(slot * slotMillis);
  }

  /** How much of a slot this is. */
  double share(Duration length) {
    return (double) length.toMillis() / slotMillis;
  }

  /** The same time on earlier working days, or on earlier weekend days; the nearest first. */
  int[] alike(int slot) {
    return alike[slot];
  }

  /** Negative if that is before the grid. */
  int weekBefore(int slot) {
    return slot < 0 ? slot : weekBefore[slot];
  }
}
