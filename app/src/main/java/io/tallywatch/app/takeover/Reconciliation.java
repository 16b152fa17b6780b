package io.tallywatch.app.takeover;

import static java.math.BigDecimal.ZERO;

import io.tallywatch.console.Words;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checks a finished import against CloudKitty's own sums. */
final class Reconciliation {
  private static final BigDecimal TOLERANCE = new BigDecimal("1e-9");
  private static final Instant FAR = Instant.parse("2200-01-01T00:00:00Z");

  private Reconciliation() {}

  /** Whether two numbers are one, as closely as a store of binary floats keeps and adds them. */
  static boolean agree(BigDecimal one, BigDecimal other) {
    return one.subtract(other).abs().compareTo(one.abs().max(other.abs()).multiply(TOLERANCE)) <= 0;
  }

  /** {@code end} is where the scope that has come furthest goes on. */
  static List<String> differences(
      CloudKitty server, LedgerStore ledger, Map<String, Scope> scopes, Instant from, Instant end) {
    List<String> found = new ArrayList<>();
    Map<Instant, Set<String>> byReach = new TreeMap<>();
    scopes
        .values()
        .forEach(
            scope ->
                byReach
                    .computeIfAbsent(CloudKitty.reach(scope), absent -> new TreeSet<>())
                    .add(scope.id()));
    byReach.forEach(
        (reach, ids) -> {
          if (from.isBefore(reach)) {
            compare(server, ledger, new Period(from, reach), ids, found);
          }
          for (Total early :
              ledger.summarize(
                  Selection.of(reach, FAR).withScopes(ids), List.of(Grouping.Column.SCOPE))) {
            if (early.unpriced() > 0 && early.price().signum() == 0) {
              found.add(
                  "scope '%s' was rated from %s on with no prices; with --accept-losses the import ends, and then 'tallywatch rate --redo' prices that time"
                      .formatted(early.key().get(0), reach));
            }
          }
          server
              .totals(new Period(reach, FAR))
              .forEach(
                  (scope, price) -> {
                    boolean theirs =
                        scopes.containsKey(scope) ? ids.contains(scope) : reach.equals(end);
                    if (theirs && price.signum() != 0) {
                      found.add(
                          ("scope '%s' has points worth %s from %s on, past CloudKitty's progress; stop its processor"
                                  + " and import again, or post them if someone had posted them")
                              .formatted(scope, price.toPlainString(), reach));
                    }
                  });
        });
    return found;
  }

  private static void compare(
      CloudKitty server, LedgerStore ledger, Period range, Set<String> ids, List<String> found) {
    Map<String, BigDecimal> theirs = server.totals(range);
    Map<String, BigDecimal> ours = new HashMap<>();
    ledger
        .summarize(
            Selection.of(range.begin(), range.end()).withScopes(ids),
            List.of(Grouping.Column.SCOPE))
        .forEach(total -> ours.put(total.key().get(0), total.price()));
    for (String scope : ids) {
      BigDecimal there = theirs.getOrDefault(scope, ZERO);
      BigDecimal here = ours.getOrDefault(scope, ZERO);
      if (!agree(there, here)) {
        found.add(
            ("until %s, scope '%s' comes to %s in CloudKitty and %s in the ledger; if CloudKitty has rated"
                    + " some of that again, import with --from")
                .formatted(range.end(), scope, there.toPlainString(), Words.exact(here)));
      }
    }
  }
}
