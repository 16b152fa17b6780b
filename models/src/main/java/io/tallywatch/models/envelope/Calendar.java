package io.tallywatch.models.envelope;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** Civil time in one zone. It allocates only when the date or the zone's offset changes. */
final class Calendar {
  static final long HOUR = 3_600_000;
  static final long DAY = 24 * HOUR;
  static final long WEEK = 7 * DAY;

  private final ZoneRules rules;
  private final HolidayEffects effects;
  private final double[] holidays;
  private long offsetFrom;
  private long offsetUntil;
  private long offset;
  private long civil;
  private long day = Long.MIN_VALUE;
  private LocalDate date = LocalDate.EPOCH;

  Calendar(ZoneId zone, HolidayEffects effects) {
    rules = zone.getRules();
    this.effects = effects;
    holidays = new double[effects.size()];
  }

  void moveTo(long time) {
    if (time < offsetFrom || time >= offsetUntil) {
      Instant instant = Instant.ofEpochMilli(time);
      ZoneOffsetTransition next = rules.nextTransition(instant);
      offset = 1000L * rules.getOffset(instant).getTotalSeconds();
      offsetFrom = time;
      offsetUntil = next == null ? Long.MAX_VALUE : next.getInstant().toEpochMilli();
    }
    civil = time + offset;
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
