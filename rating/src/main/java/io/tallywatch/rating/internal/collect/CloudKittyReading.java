package io.tallywatch.rating.internal.collect;

import io.tallywatch.core.Labels;
import io.tallywatch.core.VectorSource;
import io.tallywatch.rating.CloudKittyMeter;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.internal.collect.Resources.Owned;
import io.tallywatch.rating.internal.store.Doubt;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one of CloudKitty's meters for one period, a query at a time. Thread-safe. */
final class CloudKittyReading {
  private final VectorSource source;
  private final CloudKittyMeter meter;
  private final Period period;
  private final String scopeKey;
  private final CloudKittyQueries queries;
  private final Quantities quantities;
  private final Function<Labels, Owned> resources;

  CloudKittyReading(
      VectorSource source, CloudKittyMeter meter, Period period, String scopeKey, Resources known) {
    this.source = source;
    this.meter = meter;
    this.period = period;
    this.scopeKey = scopeKey;
    this.queries = new CloudKittyQueries(meter, scopeKey, period.length());
    this.quantities = new Quantities(meter);
    this.resources = known.keeping(queries.groupby(), meter.metadata());
  }

  boolean canShare() {
    return queries.canShare();
  }

  /** Asks for every scope, and keeps those that are wanted. */
  Harvest all(@Nullable Set<String> wanted) {
    return shared(queries.forAll(), wanted);
  }

  /** Asks for just these scopes. */
  Harvest only(List<String> scopes) {
    String query = queries.forScopes(scopes);
    if (scopes.size() > 1) {
      return shared(query, Set.copyOf(scopes));
    }
    // A prefix may drop or change the scope label, and the points are still this scope's.
    Harvest harvest = new Harvest();
    source.query(
        query,
        period.end(),
        (labels, value) -> add(harvest, scopes.get(0), resources.apply(labels), value));
    return harvest;
  }

  /** Adds the scopes that the metric names to {@code found}. */
  void findScopes(Harvest harvest, Set<String> found) {
    source.query(
        queries.forScopeIds(),
        period.end(),
        (labels, value) -> {
          String scope = labels.get(scopeKey);
          if (harvest.admits(scope, null)) {
            found.add(scope);
          }
        });
  }

  private Harvest shared(String query, @Nullable Set<String> wanted) {
    Harvest harvest = new Harvest();
    source.query(
        query,
        period.end(),
        (labels, value) -> {
          Owned owned = resources.apply(labels);
          if (harvest.admits(owned.scope(), wanted)) {
            add(harvest, owned.scope(), owned, value);
          }
        });
    return harvest;
  }

  private void add(Harvest harvest, String scope, Owned owned, String value) {
    BigDecimal qty = quantities.of(value);
    if (qty == null) {
      harvest.discard(scope, 1);
    } else if (qty.signum() != 0 || !meter.skipZero()) {
      // The one trace of a reset that an instant query leaves: delta takes it for a fall.
      if (value.charAt(0) == '-' && qty.signum() < 0 && meter.rangeFunction().endsWith("delta")) {
        String series = Labels.of(owned.resource().groupby()).toString();
        harvest.doubt(new Doubt(scope, period, meter.type(), Doubt.Kind.RESET, 1, series));
      }
      harvest.add(scope, Point.unpriced(owned.resource(), qty));
    }
  }
}
