package io.tallywatch.config;

import io.tallywatch.rating.internal.decimal.Digits;
import java.math.BigDecimal;

/** Reads {@code rating.budgets} and {@code rating.default_budget}. */
final class BudgetSection {
  private BudgetSection() {}

  static void read(Section rating, RatingDraft job) {
    job.defaultBudget = rating.value("default_budget", BudgetSection::amount).orElse(null);
    rating
        .child("budgets")
        .run(
            in -> {
              for (String scope : in.keys().keys()) {
                if (!in.isSet(scope)) {
                  // In {a: 1,500} the comma ends the value, and 500 becomes a key.
                  throw in.error(
                      scope, "has no amount; give one such as 1500, with no comma in it");
                }
                job.budgets.put(scope, in.value(scope, BudgetSection::amount).orElseThrow());
              }
            });
  }

  private static BigDecimal amount(String text) {
    BigDecimal amount = ExactNumbers.decimal(text);
    if (amount.signum() <= 0 || !Digits.COST.holds(amount)) {
      throw new IllegalArgumentException("must be above 0, with " + Digits.COST.limit());
    }
    return amount;
  }
}
