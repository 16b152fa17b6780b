package io.tallywatch.app.cloudkitty;

import static io.tallywatch.app.wire.ApiException.quote;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.app.wire.Confinement;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.time.Clock;
import java.time.Instant;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a request's range, filters and groups into the ledger's terms. */
final class Usage {
  static final int MAX_KEYS = 32;

  private final Ledger ledger;
  private final String scopeKey;
  private final Clock clock;

  /**
   * @param clock in the zone where months begin
   */
  Usage(Ledger ledger, String scopeKey, Clock clock) {
    this.ledger = ledger;
    this.scopeKey = scopeKey;
    this.clock = clock;
  }

  String scopeKey() {
    return scopeKey;
  }

  /** What the caller may see from {@code begin} to {@code end}. Every selection starts here. */
  Selection range(Caller caller, Fields query) {
    YearMonth month = YearMonth.now(clock);
    return new Selection(
        query.time("begin").orElse(startOf(month)),
        query.time("end").orElse(startOf(month.plusMonths(1))),
        Confinement.visible(caller),
        null,
        Map.of());
  }

  private Instant startOf(YearMonth month) {
    return month.atDay(1).atStartOfDay(clock.getZone()).toInstant();
  }

  /** The range, narrowed by {@code filters}. A confined caller's own project replaces any other. */
  Selection filtered(Caller caller, Fields query) {
    Map<String, Set<String>> filters = new HashMap<>();
    for (String filter : query.list("filters")) {
      String[] parts = filter.split(":", 2);
      if (parts.length < 2 || parts[0].isEmpty()) {
        throw query.invalid("filters", "must be KEY:VALUE pairs, got " + quote(filter));
      }
      filters.computeIfAbsent(parts[0], unused -> new HashSet<>()).add(parts[1]);
    }
    if (filters.size() > MAX_KEYS) {
      throw query.invalid("filters", "has more than %d different keys".formatted(MAX_KEYS));
    }
    Selection range = range(caller, query);
    Set<String> scopes = filters.remove(scopeKey);
    Set<String> types = filters.remove("type");
    return new Selection(
        range.from(), range.to(), range.scopes() != null ? range.scopes() : scopes, types, filters);
  }

  Grouping grouping(String key) {
    if (key.equals(scopeKey)) {
      return Grouping.Column.SCOPE;
    }
    return key.equals("type") ? Grouping.Column.TYPE : new Grouping.Label(key, false);
  }

  /** The API cannot name a currency, so a sum over two of them is refused. */
  List<Total> summarize(Selection selection, List<? extends Grouping> groupings) {
    List<Grouping> withCurrency = new ArrayList<>(groupings);
    withCurrency.add(Grouping.Column.CURRENCY);
    List<Total> totals = new ArrayList<>();
    String previous = "";
    for (Total part : ledger.summarize(selection, withCurrency)) {
      List<String> key = part.key().subList(0, groupings.size());
      String currency = part.key().get(groupings.size());
      int last = totals.size() - 1;
      if (last < 0 || !totals.get(last).key().equals(key)) {
        totals.add(new Total(key, part.qty(), part.price(), part.points(), part.unpriced()));
      } else if (previous.isEmpty()) {
        totals.set(last, plus(totals.get(last), part));
      } else {
        throw new ApiException(
            400,
            "this would add %s to %s; choose a 'begin' and 'end' with one currency between them"
                .formatted(previous, currency));
      }
      previous = currency;
    }
    return totals;
  }

  private static Total plus(Total sum, Total part) {
    return new Total(
        sum.key(),
        sum.qty().add(part.qty()),
        sum.price().add(part.price()),
        sum.points() + part.points(),
        sum.unpriced() + part.unpriced());
  }
}
