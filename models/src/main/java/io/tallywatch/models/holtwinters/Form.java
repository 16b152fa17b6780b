package io.tallywatch.models.holtwinters;

/** Which member of the exponential smoothing family to fit. */
record Form(Term trend, boolean damped, Term season) {
  boolean multiplies() {
    return trend == Term.MUL || season == Term.MUL;
  }

  Form additive() {
    return new Form(
        trend == Term.MUL ? Term.ADD : trend, damped, season == Term.MUL ? Term.ADD : season);
  }

  Form withoutSeason() {
    return new Form(trend, damped, Term.NONE);
  }

  Form withoutTrend() {
    return new Form(Term.NONE, false, season);
  }
}
