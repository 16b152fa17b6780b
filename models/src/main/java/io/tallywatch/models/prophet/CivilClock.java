package io.tallywatch.models.prophet;

import io.tallywatch.models.internal.calendar.Holidays;
import io.tallywatch.models.internal.calendar.ZoneOffsets;
import io.tallywatch.models.prophet.ProphetModel.HolidayEffects;
import java.time.LocalDate;
import java.time.ZoneId;

/** Reads the wall clock and the calendar, allocating only when the day or the offset changes. */
final class CivilClock {
  private static final int[] NONE = {};

  private final ZoneOffsets offsets;
  private final HolidayEffects effects;
  private long day = Long.MIN_VALUE;
  private int month;
  private int[] holidays = NONE;

  CivilClock(ZoneId zone, HolidayEffects effects) {
    offsets = new ZoneOffsets(zone);
    this.effects = effects;
  }

  /** Moves to {@code time}, and returns the wall clock's milliseconds since 1970. */
  long moveTo(long time) {
    long civil = time + offsets.at(time);
    long today = Math.floorDiv(civil, Season.DAY);
    if (today != day) {
      day = today;
      LocalDate date = LocalDate.ofEpochDay(today);
      month = date.getMonthValue() - 1;
      Holidays calendar = effects.calendar();
      if (calendar != null) {
        holidays = calendar.on(date).stream().mapToInt(calendar.names()::indexOf).toArray();
      }
    }
    return civil;
  }

  /** January is 0. */
  int month() {
    return month;
  }

  /** Today's holidays, by their position among the calendar's names. */
  int[] holidays() {
    return holidays;
  }
}
