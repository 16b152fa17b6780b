package io.tallywatch.app.bill;

import io.tallywatch.app.bill.sheet.Column;
import io.tallywatch.app.bill.sheet.Sheet;
import io.tallywatch.console.Words;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Progress;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.StoredPeriod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds where a scope was billed nothing: it used nothing, or that time was never rated. */
final class Gaps {
  private static final String NOT_RATED = "not rated";

  private record Gap(String scope, Period time, String state) {}

  private final Extract extract;
  private final Map<String, List<Gap>> gaps = new TreeMap<>();
  private final Map<String, Instant> ends = new HashMap<>();
  private Instant first = Instant.MAX;

  private Gaps(Extract extract) {
    this.extract = extract;
  }

  /** With only the time that is not rated. */
  private static Gaps of(Extract extract) {
    Gaps found = new Gaps(extract);
    extract.ledger().stretches(extract.range(), extract.selection().scopes()).forEach(found::take);
    if (!found.ends.isEmpty()) {
      found.addThoseBehind();
    }
    return found;
  }

  /** Keeps a sum over part of a range from passing for the whole range's. */
  static void warn(Extract extract) {
    of(extract).shortfalls().forEach(extract.console()::warning);
  }

  /** What keeps the range from being wholly rated, in words. */
  static List<String> unrated(Extract extract) {
    Gaps found = of(extract);
    return found.ends.isEmpty() ? List.of("nothing in this range is rated") : found.shortfalls();
  }

  private List<String> shortfalls() {
    List<String> all = new ArrayList<>(edges().stream().toList());
    if (!gaps.isEmpty()) {
      Gap example = gaps.values().iterator().next().get(0);
      all.add(
          ("the bill of %s is incomplete, first '%s' from %s;"
                  + " 'tallywatch report --empty' lists what is not rated")
              .formatted(
                  Words.count(gaps.size(), "scope"),
                  example.scope,
                  RangeFlags.spell(example.time, extract.zone())));
    }
    return all;
  }

  static void print(Extract extract) {
    Gaps found = of(extract);
    extract.ledger().periods(extract.range(), extract.selection().scopes(), found::takeIfEmpty);
    found.gaps.values().forEach(list -> list.sort(Comparator.comparing(gap -> gap.time.begin())));
    extract.title("Empty and missing periods", !found.gaps.isEmpty());
    List<Column<Gap>> columns =
        List.of(
            Column.text("scope", Gap::scope),
            Column.text("begin", gap -> extract.spell(gap.time.begin())),
            Column.text("end", gap -> extract.spell(gap.time.end())),
            Column.text("state", Gap::state));
    Sheet<Gap> sheet = extract.format().open(columns, extract.console().out());
    found.gaps.values().forEach(ofScope -> ofScope.forEach(sheet::add));
    sheet.end();
    found.edges().ifPresent(extract.console()::warning);
    if (found.ends.isEmpty()) {
      Holdings.note(extract);
    }
  }

  private Optional<String> edges() {
    if (ends.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(new Period(later(first, extract.range().begin()), last()))
        .filter(rated -> !rated.equals(extract.range()))
        .map(
            rated ->
                "of this range, only %s is rated"
                    .formatted(RangeFlags.spell(rated, extract.zone())));
  }

  private void take(String scope, List<Period> stretches) {
    for (Period stretch : stretches) {
      first = earlier(first, stretch.begin());
      Instant before = ends.put(scope, stretch.end());
      if (before != null) {
        add(new Gap(scope, new Period(before, stretch.begin()), NOT_RATED));
      }
    }
  }

  private void takeIfEmpty(StoredPeriod stored) {
    if (stored.points() == 0) {
      add(new Gap(stored.scope(), stored.period(), "empty"));
    }
  }

  /** The scopes that stop before the others do, though they are active and were still listed. */
  private void addThoseBehind() {
    Progress progress = extract.ledger().progress();
    Map<String, Instant> listedUntil = progress.listedUntil();
    Set<String> wanted = extract.selection().scopes();
    Instant last = last();
    for (Scope scope : progress.scopes()) {
      Instant reached = ends.containsKey(scope.id()) ? ends.get(scope.id()) : scope.next();
      if (reached != null && scope.active() && (wanted == null || wanted.contains(scope.id()))) {
        Instant begin = later(reached, extract.range().begin());
        Instant end = earlier(last, listedUntil.getOrDefault(scope.id(), last));
        if (begin.isBefore(end)) {
          add(new Gap(scope.id(), new Period(begin, end), NOT_RATED));
        }
      }
    }
  }

  private Instant last() {
    return earlier(Collections.max(ends.values()), extract.range().end());
  }

  private static Instant earlier(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }

  private static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }

  /** Joins a gap to the one before it, if that ends there in the same state. */
  private void add(Gap gap) {
    List<Gap> ofScope = gaps.computeIfAbsent(gap.scope, scope -> new ArrayList<>());
    int index = ofScope.size() - 1;
    Gap last = index < 0 ? null : ofScope.get(index);
    if (last != null && last.state.equals(gap.state) && last.time.end().equals(gap.time.begin())) {
      ofScope.set(
          index, new Gap(gap.scope, new Period(last.time.begin(), gap.time.end()), gap.state));
    } else {
      ofScope.add(gap);
    }
  }
}
