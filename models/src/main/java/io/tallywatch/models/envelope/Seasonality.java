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

  boolean isDaily() {
    return this == HOD_SMOOTH || this == HOD_SPIKY || this == HOD_PLATEAU;
  }
}
