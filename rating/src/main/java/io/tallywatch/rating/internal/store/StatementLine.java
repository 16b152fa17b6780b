package io.tallywatch.rating.internal.store;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Currency;

/**
 * What a scope owes for one type in a month.
 *
 * @param scope empty for posted points that name none
 * @param adjusts the closed month that this line corrects, or empty
 * @param amount the {@code exact} sum, rounded
 */
public record StatementLine(
    String scope,
    String adjusts,
    String type,
    String unit,
    String currency,
    BigDecimal qty,
    BigDecimal exact,
    BigDecimal amount) {
  /** To the currency's minor unit under ISO 4217, or else to two places; halves away from zero. */
  public static BigDecimal round(BigDecimal exact, String currency) {
    int places =
        Currency.getAvailableCurrencies().stream()
            .filter(known -> known.getCurrencyCode().equals(currency))
            .mapToInt(Currency::getDefaultFractionDigits)
            .filter(digits -> digits >= 0)
            .findFirst()
            .orElse(2);
    return exact.setScale(places, RoundingMode.HALF_UP);
  }
}
