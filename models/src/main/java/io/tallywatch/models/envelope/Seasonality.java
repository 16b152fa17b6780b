package io.tallywatch.models.envelope;

/** The values of {@code seasonalities}. */
enum Seasonality {
  HOD_SMOOTH,
  HOD_SPIKY,
  HOD_PLATEAU,
  DOW_SMOOTH,
  DOW_SPIKY,
  DOW_PLATEAU,
  WEEKPART_PLATEAU,
  MONTH_SMOOTH,
  MONTH_PLATEAU;

  /** Whether points {@code step} milliseconds apart can tell it from a constant. */
  boolean showsAt(long step) {
    return switch (this) {
      case HOD_SMOOTH -> step <= Calendar.DAY / 2;
      case HOD_SPIKY, HOD_PLATEAU -> step < Calendar.DAY;
      case DOW_SMOOTH -> step <= Calendar.WEEK / 2;
      case DOW_SPIKY, DOW_PLATEAU, WEEKPART_PLATEAU -> step < Calendar.WEEK;
      case MONTH_SMOOTH -> step <= Calendar.YEAR / 2;
      case MONTH_PLATEAU -> step < Calendar.YEAR;
    };
  }

  boolean isDaily() {
    return this == HOD_SMOOTH || this == HOD_SPIKY || this == HOD_PLATEAU;
  }
}
