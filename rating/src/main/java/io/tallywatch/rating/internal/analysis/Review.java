package io.tallywatch.rating.internal.analysis;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Scope;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Anomalies, outlooks and flags, from one reading of each scope's history.
 *
 * @param anomalies the costliest first
 * @param outlooks on the month in which the range ends; those nearest to their budgets first
 * @param flags the latest first
 */
public record Review(List<CostAnomaly> anomalies, List<Outlook> outlooks, List<Flag> flags) {
  /**
   * Reviews a range, which should end no later than the present.
   *
   * @param scopes null for all
   * @param budgets gives a scope's budget, if it has one
   */
  public static Review of(
      Books books,
      Period range,
      @Nullable Set<String> scopes,
      Unrated unrated,
      Function<String, @Nullable BigDecimal> budgets) {
    Grid grid = new Grid(range, books.zone(), books.period());
    List<CostAnomaly> anomalies = new ArrayList<>();
    List<Outlook> outlooks = new ArrayList<>();
    List<Flag> flags = new ArrayList<>();
    for (String scope : scopes != null ? scopes : known(books)) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
      History history = new History(books, grid, scope, unrated);
      anomalies.addAll(ExcessPricer.anomalies(history, range));
      new Forecaster(history).outlook(budgets.apply(scope)).ifPresent(outlooks::add);
      flags.addAll(BillingChecks.of(books, history.timeline, range));
    }
    anomalies.sort(Comparator.comparing(CostAnomaly::excess).reversed());
    outlooks.sort(
        Comparator.comparingDouble(Review::strain).thenComparing(Outlook::forecast).reversed());
    flags.sort(Comparator.comparing(Flag::end).reversed());
    return new Review(anomalies, outlooks, flags);
  }

  private static List<String> known(Books books) {
    return books.ledger().progress().scopes().stream().map(Scope::id).toList();
  }

  private static double strain(Outlook outlook) {
    BigDecimal budget = outlook.budget();
    return budget == null ? -1 : outlook.forecast().doubleValue() / budget.doubleValue();
  }
}
