package io.tallywatch.engine;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.QueryMeter;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.collect.Collected;
import io.tallywatch.rating.internal.collect.Collector;
import io.tallywatch.rating.internal.collect.MeterDocument;
import io.tallywatch.rating.internal.pricing.PriceListDocument;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.internal.store.Doubt;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.ledger.Basis;
import io.tallywatch.rating.ledger.Entry;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Collects a period for many scopes at once, and prices it. Threads may share one. */
final class Rater {
  /** A batch is closed at this many points and periods, which bounds a transaction. */
  private static final int BATCH = 10_000;

  private final TallyPlan plan;
  private final Collector collector;
  private final Rules rules;
  private final TallyMeter counts = new TallyMeter();

  private @Nullable Basis kept;

  /** One meter's points over a period, or over a part of it in which prices stay the same. */
  private record Reading(Instant begin, Collected collected) {}

  private record Kind(String type, String unit) {}

  Rater(TallyPlan plan, Collector collector) {
    this.plan = plan;
    this.collector = collector;
    this.rules = new Rules(plan.ledger().rules(), plan.clock(), false);
  }

  TallyMeter counts() {
    return counts;
  }

  Rules rules() {
    return rules;
  }

  /**
   * One attempt at a period, and one span: runs every meter's queries, then hands over the usage.
   *
   * @param scopes null for whichever the data names
   * @throws TallywatchException if a query failed for all scopes
   */
  void attempt(
      Period period, @Nullable Set<String> scopes, Findings findings, Consumer<Usage> then) {
    List<String> types = plan.meters().stream().map(Meter::type).distinct().toList();
    Observation.run(
        plan.observer(),
        stage(Stage.Kind.RATE, types, period),
        seen -> {
          Usage usage = new Usage(period, findings, seen);
          boolean sound = false;
          try {
            collect(usage, scopes, plan.observer());
            then.accept(usage);
            sound = usage.failures.isEmpty();
          } finally {
            seen.refused = usage.failures.size();
            counts.failures.addAndGet(sound ? 0 : 1);
          }
        });
  }

  /** Prices a period for whichever scopes the data names. No observer or counter hears of it. */
  List<Entry> estimate(Period period) {
    List<Entry> entries = new ArrayList<>();
    Observation.run(
        Observer.NONE,
        stage(Stage.Kind.RATE, List.of(), period),
        seen -> {
          Usage usage = new Usage(period, new Findings(), seen);
          collect(usage, null, Observer.NONE);
          usage.failures.values().stream()
              .findFirst()
              .ifPresent(
                  failure -> {
                    throw failure;
                  });
          usage.preview(
              usage.named(),
              batch -> {
                batch.forEach(rated -> entries.addAll(rated.entries()));
                return batch;
              });
        });
    return entries;
  }

  private static Stage stage(Stage.Kind kind, List<String> types, Period period) {
    return new Stage(kind, "", types, TimeRange.of(period.begin(), period.end()));
  }

  private void collect(Usage usage, @Nullable Set<String> scopes, Observer observer) {
    Period period = usage.period;
    PriceList prices = plan.prices();
    List<Period> pieces = prices == null ? List.of(period) : prices.split(period);
    Set<String> wanted = scopes == null ? null : new HashSet<>(scopes);
    for (Meter meter : plan.meters()) {
      List<Reading> readings = new ArrayList<>();
      usage.readings.put(meter, readings);
      for (Period piece : meter instanceof QueryMeter ? pieces : List.of(period)) {
        if (wanted != null && wanted.isEmpty()) {
          return;
        }
        Collected collected = read(meter, piece, wanted, observer);
        readings.add(new Reading(piece.begin(), collected));
        usage.findings.unscoped(meter.type(), collected.unscoped());
        collected.failures().forEach((scope, e) -> usage.failures.putIfAbsent(scope, of(meter, e)));
        if (wanted != null) {
          wanted.removeAll(collected.failures().keySet());
        }
      }
    }
  }

  private Collected read(
      Meter meter, Period period, @Nullable Set<String> scopes, Observer observer) {
    Stage stage = stage(Stage.Kind.COLLECT, List.of(meter.type()), period);
    try {
      return Observation.call(
          observer,
          stage,
          seen -> {
            Collected collected = collector.collect(meter, period, scopes);
            seen.series = collected.points().size();
            seen.points = collected.points().values().stream().mapToLong(List::size).sum();
            seen.refused = collected.failures().size();
            return collected;
          });
    } catch (TallywatchException e) {
      throw of(meter, e);
    }
  }

  private static TallywatchException of(Meter meter, TallywatchException failure) {
    return new TallywatchException(
        failure.kind(), "meter '%s': %s".formatted(meter.type(), failure.getMessage()), failure);
  }

  private synchronized Basis keep(long ruleVersion) {
    if (kept == null) {
      PriceList prices = plan.prices();
      kept =
          new Basis(
              ruleVersion,
              plan.ledger().keep(MeterDocument.write(plan.meters(), plan.scopeKey())),
              prices == null ? null : plan.ledger().keep(PriceListDocument.write(prices)));
    }
    return new Basis(ruleVersion, kept.meters(), kept.priceList());
  }

  /** What was used in one period, not yet priced. */
  final class Usage {
    private final Period period;
    private final LocalDate day;
    private final Findings findings;
    private final Observation seen;
    private final Map<Meter, List<Reading>> readings = new LinkedHashMap<>();
    private final Map<String, TallywatchException> failures = new TreeMap<>();
    private final Set<Tariff.Skipped> skipped = new LinkedHashSet<>();
    private final Consumer<Tariff.Skipped> onSkipped = skipped::add;

    private Usage(Period period, Findings findings, Observation seen) {
      this.seen = seen;
      this.period = period;
      this.day = plan.day(period.begin());
      this.findings = findings;
    }

    /** The scopes that a query failed for, or whose period the ledger refused. */
    Map<String, TallywatchException> failures() {
      return failures;
    }

    /** The scopes that the data names. */
    Set<String> named() {
      Set<String> named = new TreeSet<>(failures.keySet());
      for (List<Reading> ofMeter : readings.values()) {
        for (Reading reading : ofMeter) {
          named.addAll(reading.collected().points().keySet());
          named.addAll(reading.collected().discarded().keySet());
        }
      }
      return named;
    }

    /**
     * Prices the scopes' periods, a batch at a time.
     *
     * @param redone whether they take the place of stored ones
     * @param store returns those of a batch that it stored
     */
    void store(Set<String> scopes, boolean redone, UnaryOperator<List<RatedPeriod>> store) {
      RuleBook book = book();
      price(scopes, book, keep(book.version()), batch -> announce(store.apply(batch), redone));
    }

    private List<RatedPeriod> announce(List<RatedPeriod> stored, boolean redone) {
      for (RatedPeriod one : stored) {
        seen.series++;
        seen.points += counts.count(one);
        one.entries().forEach(entry -> plan.observer().rated(entry, redone));
      }
      return stored;
    }

    /** As {@link #store}, but puts no documents in the ledger, so the basis names none. */
    void preview(Set<String> scopes, UnaryOperator<List<RatedPeriod>> receiver) {
      RuleBook book = book();
      price(scopes, book, new Basis(book.version(), "", null), receiver);
    }

    // Read after the queries, during which someone may mend a rule and then reset the scope.
    private RuleBook book() {
      RuleBook book = rules.current();
      if (!book.isEmpty() && !book.hashmapEnabled()) {
        findings.note(
            "there are hashmap rules, but the module is disabled, so they price nothing;"
                + " run 'cloudkitty module enable hashmap'");
      }
      return book;
    }

    private void price(
        Set<String> scopes, RuleBook book, Basis basis, UnaryOperator<List<RatedPeriod>> store) {
      List<RatedPeriod> batch = new ArrayList<>();
      int size = 0;
      for (String scope : new TreeSet<>(scopes)) {
        if (failures.containsKey(scope)) {
          continue;
        }
        RatedPeriod rated = price(scope, book, basis);
        batch.add(rated);
        size += 1 + rated.entries().stream().mapToInt(entry -> entry.points().size()).sum();
        if (size >= BATCH) {
          store(batch, store);
          batch = new ArrayList<>();
          size = 0;
        }
      }
      if (!batch.isEmpty()) {
        store(batch, store);
      }
      skipped.forEach(threshold -> findings.note(threshold.toString()));
    }

    private void store(List<RatedPeriod> batch, UnaryOperator<List<RatedPeriod>> store) {
      try {
        store.apply(batch).forEach(findings::count);
      } catch (TallywatchException e) {
        if (!TallyPlan.isRefusal(e)) {
          throw e;
        }
        if (batch.size() == 1) {
          failures.put(batch.get(0).scope(), e);
        } else {
          store(batch.subList(0, batch.size() / 2), store);
          store(batch.subList(batch.size() / 2, batch.size()), store);
        }
      }
    }

    private RatedPeriod price(String scope, RuleBook book, Basis basis) {
      PriceList prices = plan.prices();
      Map<Kind, List<Point>> kinds = new LinkedHashMap<>();
      int discarded = 0;
      List<Doubt> doubts = new ArrayList<>();
      for (Map.Entry<Meter, List<Reading>> ofMeter : readings.entrySet()) {
        Meter meter = ofMeter.getKey();
        List<Reading> pieces = ofMeter.getValue();
        for (Reading piece : pieces) {
          discarded += piece.collected().discarded().getOrDefault(scope, 0);
          doubts.addAll(piece.collected().doubts().getOrDefault(scope, List.of()));
        }
        // Hashmap's thresholds are about a whole period's quantity, so it never sees a piece.
        boolean whole = pieces.size() == 1;
        Collection<Point> points =
            whole ? points(pieces.get(0), scope) : listPriced(meter.type(), pieces, scope);
        Tariff tariff = Tariff.of(book, whole ? prices : null, scope, period.begin(), day);

        List<Point> priced =
            kinds.computeIfAbsent(new Kind(meter.type(), meter.unit()), kind -> new ArrayList<>());
        for (Point point : points) {
          priced.add(priceMore(tariff, meter.type(), point));
        }
      }
      String currency = prices == null ? "" : prices.currency();
      List<Entry> entries = new ArrayList<>();
      kinds.forEach(
          (kind, points) -> {
            if (!points.isEmpty()) {
              entries.add(
                  new Entry(
                      scope,
                      period,
                      kind.type(),
                      kind.unit(),
                      currency,
                      Entry.Origin.RATED,
                      day,
                      basis,
                      points));
            }
          });
      return new RatedPeriod(scope, period, basis, entries, discarded, doubts);
    }

    // Hashmap would round a price that the point has already.
    private Point priceMore(Tariff tariff, String type, Point point) {
      if (!point.priced()) {
        return tariff.price(type, point, onSkipped);
      }
      Point more = tariff.price(type, Point.unpriced(point.resource(), point.qty()), onSkipped);
      return point.withPrice(point.price().add(more.price()));
    }

    /** Prices each piece by the list of its time, and adds up each resource's pieces. */
    private Collection<Point> listPriced(String type, List<Reading> pieces, String scope) {
      Map<Resource, Point> sums = new LinkedHashMap<>();
      for (Reading piece : pieces) {
        Tariff tariff = Tariff.of(RuleBook.empty(), plan.prices(), scope, piece.begin(), day);
        for (Point point : points(piece, scope)) {
          sums.merge(point.resource(), tariff.price(type, point), Rater::sum);
        }
      }
      return sums.values();
    }
  }

  private static List<Point> points(Reading reading, String scope) {
    return reading.collected().points().getOrDefault(scope, List.of());
  }

  private static Point sum(Point a, Point b) {
    return new Point(
        a.resource(), a.qty().add(b.qty()), a.price().add(b.price()), a.priced() || b.priced());
  }
}
