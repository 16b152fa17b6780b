package io.tallywatch.app.costs;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Sink;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.analysis.CostAnomaly;
import io.tallywatch.rating.internal.analysis.Flag;
import io.tallywatch.rating.internal.analysis.Outlook;
import io.tallywatch.rating.internal.analysis.Review;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Costs as series for a writer. */
final class CostSeries {
  private static final List<Grouping> GROUPS =
      List.of(
          Grouping.Column.TYPE,
          Grouping.Column.CURRENCY,
          Grouping.Column.UNIT,
          Grouping.Column.BEGIN);

  /** A type that has no points gets a 0 for this long, so that a model sees the drop. */
  private static final Duration ZEROS = Duration.ofDays(1);

  private record Key(String name, Labels labels) {}

  private final Map<Key, NavigableMap<Long, Double>> series = new LinkedHashMap<>();

  private void add(String name, Labels labels, Instant time, double value) {
    series
        .computeIfAbsent(new Key(name, labels), key -> new TreeMap<>())
        .merge(time.toEpochMilli(), value, Double::sum);
  }

  /** Adds a point at the end of each of the scope's periods that begin in the range. */
  void addPeriods(Ledger ledger, String scope, Period range, String fallbackCurrency) {
    Map<String, Instant> ends = new HashMap<>();
    ledger.periods(
        range,
        Set.of(scope),
        one -> {
          if (!one.period().begin().isBefore(range.begin())) {
            ends.put(one.period().begin().toString(), one.period().end());
          }
        });
    if (ends.isEmpty()) {
      return;
    }
    Selection read =
        Selection.of(range.begin().minus(ZEROS), range.end()).withScopes(Set.of(scope));
    Set<List<String>> kinds = new HashSet<>();
    for (Total total : ledger.summarize(read, GROUPS)) {
      List<String> key = total.key();
      Labels cost =
          Labels.of(
              "scope",
              scope,
              "type",
              key.get(0),
              "currency",
              key.get(1).isEmpty() ? fallbackCurrency : key.get(1));
      Labels qty = Labels.of("scope", scope, "type", key.get(0), "unit", key.get(2));
      if (kinds.add(key.subList(0, 3))) {
        for (Instant end : ends.values()) {
          add("tallywatch_cost", cost, end, 0);
          add("tallywatch_quantity", qty, end, 0);
        }
      }
      Instant end = ends.get(key.get(3));
      if (end != null) {
        add("tallywatch_cost", cost, end, total.price().doubleValue());
        add("tallywatch_quantity", qty, end, total.qty().doubleValue());
      }
    }
  }

  /** Adds how things stand. */
  void addReview(Review review, ZoneId zone, Instant now) {
    for (Outlook outlook : review.outlooks()) {
      Labels labels = Labels.of("scope", outlook.scope(), "currency", outlook.currency());
      BiConsumer<String, @Nullable BigDecimal> put =
          (name, amount) ->
              Optional.ofNullable(amount)
                  .ifPresent(known -> add(name, labels, now, known.doubleValue()));
      put.accept("tallywatch_month_spent", outlook.spent());
      put.accept("tallywatch_month_forecast", outlook.forecast());
      put.accept("tallywatch_month_forecast_lower", outlook.lower());
      put.accept("tallywatch_month_forecast_upper", outlook.upper());
      put.accept("tallywatch_budget", outlook.budget());
      LocalDate overrun = outlook.overrun();
      if (overrun != null) {
        add(
            "tallywatch_budget_overrun_timestamp_seconds",
            labels,
            now,
            (double) overrun.atStartOfDay(zone).toEpochSecond());
      }
    }
    for (CostAnomaly anomaly : review.anomalies()) {
      Labels labels =
          Labels.of(
              "scope", anomaly.scope(), "type", anomaly.type(), "currency", anomaly.currency());
      add(
          "tallywatch_cost_excess",
          labels,
          now,
          anomaly.ongoing() ? anomaly.excess().doubleValue() : 0);
    }
    for (Flag flag : review.flags()) {
      Labels labels =
          Labels.of("scope", flag.scope(), "type", flag.type(), "kind", flag.kind().toString());
      add("tallywatch_billing_flags", labels, now, 1);
    }
  }

  /** Takes over the other's latest values. */
  void keepLatest(CostSeries newer) {
    newer.series.forEach(
        (key, points) -> series.put(key, new TreeMap<>(points.tailMap(points.lastKey()))));
  }

  void writeTo(Sink sink) {
    Batch batch = new Batch();
    series.forEach(
        (key, points) -> {
          Batch.Entry entry = batch.add(key.labels, List.of(key.name), points.size());
          int index = 0;
          for (Map.Entry<Long, Double> point : points.entrySet()) {
            entry.setTime(index, point.getKey());
            entry.setValue(0, index++, point.getValue());
          }
        });
    if (batch.entryCount() > 0) {
      sink.write(batch);
    }
  }
}
