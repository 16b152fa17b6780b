package io.tallywatch.rating.internal.analysis;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Basis;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.StoredPeriod;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A ledger, with the settings that it is kept by today. Thread-safe.
 *
 * @param prices today's list, if there is one
 * @param currency stands in where an entry names none; may be empty
 */
public record Books(
    LedgerStore ledger,
    Archive archive,
    ZoneId zone,
    Duration period,
    @Nullable PriceList prices,
    String currency) {
  /** The given scopes, or for null all that have progress or points in the range. */
  List<String> scopes(@Nullable Set<String> given, Period range) {
    if (given != null) {
      return given.stream().sorted().toList();
    }
    Set<String> all = new TreeSet<>();
    ledger.progress().scopes().forEach(scope -> all.add(scope.id()));
    ledger
        .summarize(Selection.of(range.begin(), range.end()), List.of(Grouping.Column.SCOPE))
        .forEach(total -> all.add(total.key().get(0)));
    all.remove("");
    return List.copyOf(all);
  }

  static Selection select(String scope, Period range) {
    return Selection.of(range.begin(), range.end()).withScopes(Set.of(scope));
  }

  void scan(Selection selection, Consumer<Entry> receiver) {
    ledger.scan(selection, 0, Long.MAX_VALUE, receiver);
  }

  List<StoredPeriod> periods(String scope, Period range) {
    List<StoredPeriod> periods = new ArrayList<>();
    ledger.periods(range, Set.of(scope), periods::add);
    periods.removeIf(one -> one.period().begin().isBefore(range.begin()));
    return periods;
  }

  /** What priced a scope at a time; null for a period that tallywatch did not rate. */
  @Nullable Tariff tariff(String scope, @Nullable Basis basis, Instant time) {
    return basis == null
        ? null
        : Tariff.of(archive.book(basis), archive.priceList(basis), scope, time, day(time));
  }

  /** What today's rules and list charge at a time. */
  Tariff tariffAhead(String scope, Instant time) {
    return Tariff.of(archive.currentBook(), prices, scope, time, day(time));
  }

  /** The point's usage alone, priced afresh. */
  static Point price(Tariff tariff, String type, Point point) {
    return tariff.price(type, Point.unpriced(point.resource(), point.qty()));
  }

  LocalDate day(Instant time) {
    return LocalDate.ofInstant(time, zone);
  }

  Instant startOf(LocalDate day) {
    return day.atStartOfDay(zone).toInstant();
  }
}
