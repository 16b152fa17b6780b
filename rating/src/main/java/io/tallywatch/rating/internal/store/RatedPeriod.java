package io.tallywatch.rating.internal.store;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.ledger.Basis;
import io.tallywatch.rating.ledger.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that one scope used in one period: what is stored whole or not at all.
 *
 * @param basis null if it was imported
 * @param entries none if nothing was used
 * @param discarded how many values were left out for not being finite numbers
 */
public record RatedPeriod(
    String scope,
    Period period,
    @Nullable Basis basis,
    List<Entry> entries,
    int discarded,
    List<Doubt> doubts) {
  public RatedPeriod {
    entries = List.copyOf(entries);
    doubts = List.copyOf(doubts);
  }

  public RatedPeriod(
      String scope, Period period, @Nullable Basis basis, List<Entry> entries, int discarded) {
    this(scope, period, basis, entries, discarded, List.of());
  }
}
