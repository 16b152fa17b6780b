package io.tallywatch.rating.internal.analysis;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.ledger.Basis;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What each resource of one scope and type cost, and by which rules.
 *
 * @param resources the costliest first
 */
public record ResourceCosts(String currency, List<Cost> resources) {
  /**
   * {@code charges} has a part for each set of rules that priced the resource, the earliest first.
   */
  public record Cost(
      Map<String, String> labels,
      BigDecimal qty,
      String unit,
      BigDecimal cost,
      List<Charge> charges) {}

  /** {@code rules} is empty for usage that no rule priced. */
  public record Charge(List<String> rules, BigDecimal qty, BigDecimal cost) {
    private Charge plus(Charge more) {
      return new Charge(rules, qty.add(more.qty), cost.add(more.cost));
    }
  }

  private record Key(Resource resource, String unit) {}

  public static ResourceCosts of(Books books, String scope, String type, Period range) {
    OneCurrency currency = new OneCurrency(books);
    Map<Key, Map<List<String>, Charge>> charges = new LinkedHashMap<>();
    books.scan(
        Books.select(scope, range).withTypes(Set.of(type)),
        entry -> {
          currency.add(entry.currency());
          Basis basis = entry.basis();
          Reasons reasons =
              basis == null ? null : new Reasons(books.archive(), basis, entry, books.zone());
          for (Point point : entry.points()) {
            List<String> rules =
                reasons == null
                    ? List.of(entry.origin().name().toLowerCase(Locale.ROOT) + " as it is")
                    : reasons.of(point);
            charges
                .computeIfAbsent(
                    new Key(point.resource(), entry.unit()), key -> new LinkedHashMap<>())
                .merge(rules, new Charge(rules, point.qty(), point.price()), Charge::plus);
          }
        });
    List<Cost> costs = new ArrayList<>();
    charges.forEach(
        (key, parts) -> {
          Charge sum = parts.values().stream().reduce(Charge::plus).orElseThrow();
          costs.add(
              new Cost(
                  labels(key.resource), sum.qty, key.unit, sum.cost, List.copyOf(parts.values())));
        });
    costs.sort(Comparator.comparing(Cost::cost).reversed());
    return new ResourceCosts(currency.get(), costs);
  }

  /** Those that identify a resource, then those that describe it, without the empty ones. */
  static Map<String, String> labels(Resource resource) {
    Map<String, String> labels = new LinkedHashMap<>(resource.groupby());
    resource.metadata().forEach(labels::putIfAbsent);
    labels.values().removeIf(String::isEmpty);
    return labels;
  }
}
