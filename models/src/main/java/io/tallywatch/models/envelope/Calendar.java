package io.tallywatch.models.envelope;

import io.tallywatch.models.internal.calendar.ZoneOffsets;
import java.time.LocalDate;
import java.time.ZoneId;

/** Civil time in one zone. It allocates only when the date or the zone's offset changes. */
final class Calendar {
  static final long HOUR = 3_600_000;
  static final long DAY = 24 * HOUR;
  static final long WEEK = 7 * DAY;
  static final long YEAR = 365 * DAY;

  private final ZoneOffsets offsets;
  private final HolidayEffects effects;
  private final double[] holidays;
  private long civil;
  private long day = Long.MIN_VALUE;
  private LocalDate date = LocalDate.EPOCH;

  Calendar(ZoneId zone, HolidayEffects effects) {
    offsets = new ZoneOffsets(zone);
    this.effects = effects;
    holidays = new double[effects.size()];
  }

  void moveTo(long time) {
    civil = time + offsets.at(time);
    if (Math.floorDiv(civil, DAY) != day) {
      day = Math.floorDiv(civil, DAY);
      date = LocalDate.ofEpochDay(day);
      effects.mark(date, holidays);
    }
  }

  /** Milliseconds since 1970 began on the zone's wall clock. */
  long civil() {
    return civil;
  }

  int hour() {
    return (int) ((civil - day * DAY) / HOUR);
  }

  LocalDate date() {
    return date;
  }

  /** The share of a day or a week that has passed. */
  double phase(long cycle) {
    return Math.floorMod(civil, cycle) / (double) cycle;
  }

  double yearPhase() {
    return (date.getDayOfYear() - 1 + phase(DAY)) / date.lengthOfYear();
  }

  /** 1 if the holiday effect applies today, else 0. */
  double holiday(int effect) {
    return holidays[effect];
  }
}
