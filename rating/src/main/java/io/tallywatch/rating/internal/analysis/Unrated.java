package io.tallywatch.rating.internal.analysis;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.ledger.Entry;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Usage since the last rated period, priced but never stored.
 *
 * @param periods one after another; the last may be cut short by the present
 * @param entries by scope
 * @param chargedWhole the types for which a part of a period costs as much as all of it
 */
public record Unrated(
    List<Period> periods, Map<String, List<Entry>> entries, Set<String> chargedWhole) {
  public static final Unrated NONE = new Unrated(List.of(), Map.of(), Set.of());
}
