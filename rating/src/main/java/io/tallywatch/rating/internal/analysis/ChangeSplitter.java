package io.tallywatch.rating.internal.analysis;

import static java.math.BigDecimal.ZERO;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.StoredPeriod;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Splits one scope's change between two ranges, resource by resource. */
final class ChangeSplitter {
  private static final int MOVERS = 3;

  /** One resource, known by the labels that identify it. */
  private static final class Account {
    Resource resource;
    boolean wasThere;
    boolean isThere;
    BigDecimal qtyBefore = ZERO;
    BigDecimal before = ZERO;
    BigDecimal after = ZERO;
    BigDecimal atOldPrices = ZERO;

    Account(Resource resource) {
      this.resource = resource;
    }

    BillChange.Line line() {
      BigDecimal moved = atOldPrices.subtract(before);
      return new BillChange.Line(
          "",
          "",
          before,
          after,
          after.subtract(atOldPrices),
          wasThere ? ZERO : moved,
          isThere ? ZERO : moved,
          wasThere && isThere ? moved : ZERO,
          List.of());
    }
  }

  private final Books books;
  private final String scope;
  private final Duration shift;
  private final NavigableMap<Instant, StoredPeriod> earlier = new TreeMap<>();
  private final Map<String, Map<Resource, Account>> accounts = new TreeMap<>();

  ChangeSplitter(Books books, String scope, Period before, Period after, OneCurrency currency) {
    this.books = books;
    this.scope = scope;
    shift = Duration.between(before.begin(), after.begin());
    books.periods(scope, before).forEach(one -> earlier.put(one.period().begin(), one));
    books.scan(
        Books.select(scope, before),
        entry -> {
          currency.add(entry.currency());
          entry.points().forEach(point -> addBefore(account(entry, point), point));
        });
    books.scan(
        Books.select(scope, after),
        entry -> {
          currency.add(entry.currency());
          Tariff old = entry.basis() == null ? null : oldTariff(entry.period().begin());
          entry
              .points()
              .forEach(point -> addAfter(account(entry, point), entry.type(), point, old));
        });
  }

  private Account account(Entry entry, Point point) {
    Resource identity = new Resource(point.resource().groupby(), Map.of());
    Account account =
        accounts
            .computeIfAbsent(entry.type(), type -> new HashMap<>())
            .computeIfAbsent(identity, Account::new);
    account.resource = point.resource();
    return account;
  }

  /** The rules of the period that lies as far into the earlier range, or else of the nearest. */
  private @Nullable Tariff oldTariff(Instant time) {
    Map.Entry<Instant, StoredPeriod> match = earlier.floorEntry(time.minus(shift));
    match = match == null ? earlier.firstEntry() : match;
    return match == null ? null : books.tariff(scope, match.getValue().basis(), match.getKey());
  }

  private static void addBefore(Account account, Point point) {
    account.wasThere = true;
    account.qtyBefore = account.qtyBefore.add(point.qty());
    account.before = account.before.add(point.price());
  }

  private static void addAfter(Account account, String type, Point point, @Nullable Tariff old) {
    account.isThere = true;
    account.after = account.after.add(point.price());
    BigDecimal then = point.price();
    if (old != null) {
      Point priced = Books.price(old, type, point);
      // Something new that had no price then has not become dearer.
      then = priced.priced() || account.wasThere ? priced.price() : then;
    } else if (account.qtyBefore.signum() != 0) {
      // The rules are unknown, so the resource's own price for a unit stands in.
      then = point.qty().multiply(account.before).divide(account.qtyBefore, MathContext.DECIMAL128);
    }
    account.atOldPrices = account.atOldPrices.add(then);
  }

  List<BillChange.Line> lines() {
    List<BillChange.Line> lines = new ArrayList<>();
    accounts.forEach(
        (type, resources) -> {
          List<BillChange.Mover> movers =
              resources.values().stream()
                  .filter(one -> one.after.compareTo(one.before) != 0)
                  .sorted(
                      Comparator.comparing((Account one) -> one.after.subtract(one.before).abs())
                          .reversed())
                  .limit(MOVERS)
                  .map(
                      one ->
                          new BillChange.Mover(
                              ResourceCosts.labels(one.resource), one.before, one.after))
                  .toList();
          BillChange.Line named =
              new BillChange.Line(scope, type, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, movers);
          lines.add(
              resources.values().stream().map(Account::line).reduce(named, BillChange.Line::plus));
        });
    return lines;
  }
}
