package io.tallywatch.app.takeover;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import io.tallywatch.app.takeover.Difference.Cause;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Words;
import io.tallywatch.engine.Tally;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.Entry;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** Rates a range afresh, stores nothing, and sets each resource beside CloudKitty's. */
public final class SideBySide {
  /**
   * The totals cover the scope-periods that were compared.
   *
   * @param unrated how many more CloudKitty has not come to
   */
  public record Result(
      long compared,
      long unrated,
      BigDecimal theirs,
      BigDecimal ours,
      List<Difference> differences) {}

  private record Bill(String scope, String type) {}

  private final RatingSettings settings;
  private final Tally tally;
  private final Rules rules;
  private final Map<String, Scope> scopes;
  private final List<Difference> differences = new ArrayList<>();
  private long compared;
  private long unrated;
  private BigDecimal theirTotal = ZERO;
  private BigDecimal ourTotal = ZERO;

  private SideBySide(CloudKitty server, LedgerStore ledger, Tally tally) {
    this.tally = tally;
    settings = server.settings();
    scopes = server.scopes();
    rules = new Rules(ledger.rules(), Clock.systemUTC(), false);
  }

  /** Compares the periods of CloudKitty's own grid that begin in the range. */
  public static Result run(
      CloudKitty server, LedgerStore ledger, Tally tally, Period range, DoubleConsumer progress) {
    SideBySide run = new SideBySide(server, ledger, tally);
    Duration length = server.settings().period();
    Instant reach =
        run.scopes.values().stream()
            .map(CloudKitty::reach)
            .max(Instant::compareTo)
            .orElse(Instant.EPOCH);
    Instant begin =
        range
            .begin()
            .plusSeconds(
                Math.floorMod(
                    Duration.between(range.begin(), reach).toSeconds(), length.toSeconds()));
    Instant end = Collections.min(List.of(range.end(), reach));
    if (begin.isBefore(end)) {
      new Dataframes(server)
          .each(
              new Period(begin, end),
              (window, entries) -> {
                for (Instant at = window.begin(); at.isBefore(window.end()); at = at.plus(length)) {
                  run.compare(Period.of(at, length), entries);
                }
                progress.accept(
                    (double) Duration.between(begin, window.end()).toMillis()
                        / Duration.between(begin, end).toMillis());
              });
    }
    Instant ended = Collections.min(List.of(range.end(), Instant.now()));
    long later =
        Math.max(
            0, Duration.between(Collections.max(List.of(begin, end)), ended).dividedBy(length));
    return new Result(
        run.compared,
        run.unrated + later * run.scopes.size(),
        run.theirTotal,
        run.ourTotal,
        run.differences);
  }

  private void compare(Period period, List<Entry> ofWindow) {
    Set<String> rated = new HashSet<>(scopes.keySet());
    rated.removeIf(
        id -> !period.begin().isBefore(CloudKitty.reach(requireNonNull(scopes.get(id)))));
    compared += rated.size();
    unrated += scopes.size() - rated.size();
    Map<Bill, Map<Resource, Point>> theirs =
        bills(
            ofWindow.stream()
                .filter(
                    one ->
                        !one.period().begin().isBefore(period.begin())
                            && one.period().begin().isBefore(period.end())),
            rated);
    Map<Bill, Map<Resource, Point>> ours = bills(tally.estimate(period).stream(), rated);
    Set<Bill> all = new TreeSet<>(Comparator.comparing(Bill::scope).thenComparing(Bill::type));
    all.addAll(theirs.keySet());
    all.addAll(ours.keySet());
    all.forEach(
        bill ->
            compare(
                bill,
                period,
                theirs.getOrDefault(bill, Map.of()),
                ours.getOrDefault(bill, Map.of())));
  }

  private static Map<Bill, Map<Resource, Point>> bills(Stream<Entry> entries, Set<String> scopes) {
    Map<Bill, Map<Resource, Point>> bills = new HashMap<>();
    entries
        .filter(entry -> scopes.contains(entry.scope()))
        .forEach(
            entry -> {
              Map<Resource, Point> points =
                  bills.computeIfAbsent(
                      new Bill(requireNonNull(entry.scope()), entry.type()),
                      absent -> new LinkedHashMap<>());
              for (Point point : entry.points()) {
                Resource key =
                    new Resource(
                        filled(point.resource().groupby()), filled(point.resource().metadata()));
                points.merge(
                    key,
                    point,
                    (a, b) ->
                        new Point(
                            a.resource(), a.qty().add(b.qty()), a.price().add(b.price()), true));
              }
            });
    return bills;
  }

  /** CloudKitty's stores do not tell an empty label from a missing one. */
  private static Map<String, String> filled(Map<String, String> labels) {
    Map<String, String> filled = new TreeMap<>(labels);
    filled.values().removeIf(String::isEmpty);
    return filled;
  }

  private void compare(
      Bill bill, Period period, Map<Resource, Point> theirs, Map<Resource, Point> ours) {
    Set<Map<String, String>> kept = new HashSet<>();
    theirs.keySet().stream()
        .filter(ours::containsKey)
        .forEach(resource -> kept.add(resource.groupby()));
    Set<Resource> resources = new LinkedHashSet<>(theirs.keySet());
    resources.addAll(ours.keySet());
    Map<Cause, Difference> found = new EnumMap<>(Cause.class);
    for (Resource resource : resources) {
      Point there = theirs.getOrDefault(resource, Point.unpriced(resource, ZERO));
      Point here = ours.getOrDefault(resource, Point.unpriced(resource, ZERO));
      theirTotal = theirTotal.add(there.price());
      ourTotal = ourTotal.add(here.price());
      boolean sameQuantity = Reconciliation.agree(there.qty(), here.qty());
      if (sameQuantity && Reconciliation.agree(there.price(), here.price())) {
        continue;
      }
      Cause cause = sameQuantity ? Cause.PRICE : Cause.QUANTITY;
      if (!ours.containsKey(resource)) {
        cause = Cause.ONLY_IN_CLOUDKITTY;
      } else if (!theirs.containsKey(resource)) {
        cause = kept.contains(resource.groupby()) ? Cause.OVERWRITTEN : Cause.ONLY_IN_TALLYWATCH;
      }
      String example = name(resource) + ": " + explain(cause, bill, period, there, here);
      found.merge(
          cause,
          new Difference(
              bill.scope, period, bill.type, cause, 1, there.price(), here.price(), example),
          Difference::plus);
    }
    differences.addAll(found.values());
  }

  private String name(Resource resource) {
    Map<String, String> labels = new LinkedHashMap<>(resource.groupby());
    labels.putAll(resource.metadata());
    labels.remove(settings.scopeKey());
    return labels.toString();
  }

  private String explain(Cause cause, Bill bill, Period period, Point there, Point here) {
    return switch (cause) {
      case ONLY_IN_CLOUDKITTY ->
          "the meters do not find it; its samples have expired, its meter has changed, or it was posted";
      case ONLY_IN_TALLYWATCH ->
          "CloudKitty has no such point; its samples came late, or its meter has changed";
      case OVERWRITTEN ->
          "CloudKitty's InfluxDB store keeps only one of the points that share their groupby labels";
      case QUANTITY ->
          "CloudKitty measured %s and tallywatch %s; its samples or its meter have changed"
              .formatted(plain(there.qty()), plain(here.qty()));
      case PRICE -> {
        LocalDate day = LocalDate.ofInstant(period.begin(), settings.zone());
        List<String> reasons =
            Tariff.of(rules.current(), settings.prices(), bill.scope, period.begin(), day)
                .explain(bill.type, here);
        yield "a quantity of %s cost %s in CloudKitty, and costs %s by %s"
            .formatted(
                plain(here.qty()),
                plain(there.price()),
                plain(here.price()),
                reasons.isEmpty() ? "no rule" : String.join("; ", reasons));
      }
    };
  }

  private static String plain(BigDecimal number) {
    return Words.exact(number.round(MathContext.DECIMAL64));
  }
}
