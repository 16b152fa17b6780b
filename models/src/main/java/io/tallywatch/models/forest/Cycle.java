package io.tallywatch.models.forest;

import java.time.LocalDate;

/** A calendar field that a forest can see, as a point on a circle so that its ends meet. */
enum Cycle {
  MINUTE(60),
  HOD(24),
  DOW(7),
  MONTH(12);

  private static final long MINUTE_MILLIS = 60_000;
  private static final long HOUR_MILLIS = 3_600_000;
  private static final long DAY_MILLIS = 86_400_000;

  /** 1970 began on a Thursday, and weeks begin on Monday. */
  private static final int FIRST_WEEKDAY = 3;

  private final int length;

  Cycle(int length) {
    this.length = length;
  }

  /** The field's value at a civil time, in radians. */
  double angle(long civil) {
    long day = Math.floorDiv(civil, DAY_MILLIS);
    long count =
        switch (this) {
          case MINUTE -> Math.floorDiv(civil, MINUTE_MILLIS);
          case HOD -> Math.floorDiv(civil, HOUR_MILLIS);
          case DOW -> day + FIRST_WEEKDAY;
          case MONTH -> LocalDate.ofEpochDay(day).getMonthValue();
        };
    return 2 * Math.PI * Math.floorMod(count, length) / length;
  }
}
