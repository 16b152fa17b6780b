package io.tallywatch.rating.internal.analysis;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.StoredPeriod;
import io.tallywatch.rating.ledger.Total;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One scope's stored periods in a range, with each type's totals in each. */
final class Timeline {
  /** Keeps a summary of one-minute periods under the ledger's limit of groups. */
  private static final Duration SLICE = Duration.ofDays(7);

  private static final List<Grouping> BY_TYPE_AND_TIME =
      List.of(Grouping.Column.TYPE, Grouping.Column.BEGIN);

  final String scope;
  final List<StoredPeriod> periods;

  /** For each type, a total for each period; null where it had no points. */
  final Map<String, @Nullable Total[]> totals = new TreeMap<>();

  Timeline(Books books, String scope, Period range) {
    this.scope = scope;
    periods = books.periods(scope, range);
    Map<String, Integer> places = new HashMap<>();
    periods.forEach(one -> places.put(one.period().begin().toString(), places.size()));
    for (Instant from = range.begin();
        from.isBefore(range.end()) && !periods.isEmpty();
        from = from.plus(SLICE)) {
      Period slice = new Period(from, Collections.min(List.of(from.plus(SLICE), range.end())));
      for (Total total : books.ledger().summarize(Books.select(scope, slice), BY_TYPE_AND_TIME)) {
        Integer place = places.get(total.key().get(1));
        if (place != null) {
          totals.computeIfAbsent(total.key().get(0), type -> new Total[periods.size()])[place] =
              total;
        }
      }
    }
  }

  Period period(int place) {
    return periods.get(place).period();
  }

  /** The points of one type in one period. */
  List<Point> points(Books books, String type, int place) {
    List<Point> points = new ArrayList<>();
    books.scan(
        Books.select(scope, period(place)).withTypes(Set.of(type)),
        entry -> points.addAll(entry.points()));
    return points;
  }
}
