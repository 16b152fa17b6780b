package io.tallywatch.rating.internal.analysis;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rounds what is no bill: expected amounts and forecasts. */
final class Estimates {
  private static final int DIGITS = 4;

  private Estimates() {}

  /** To two places, or to four digits if that is more. */
  static BigDecimal round(BigDecimal amount) {
    int places =
        amount.signum() == 0 ? 2 : Math.max(2, DIGITS - amount.precision() + amount.scale());
    return amount.setScale(places, RoundingMode.HALF_EVEN);
  }

  static BigDecimal round(double amount) {
    return round(BigDecimal.valueOf(amount));
  }
}
