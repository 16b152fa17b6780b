package io.tallywatch.rating.internal.collect;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.internal.store.Doubt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A {@link Collected} in the making. Not thread-safe. */
final class Harvest {
  private final Map<String, List<Point>> points = new HashMap<>();
  private final Map<String, Integer> discarded = new HashMap<>();
  private final Map<String, TallywatchException> failures = new TreeMap<>();
  private final Map<String, List<Doubt>> doubts = new HashMap<>();
  private long unscoped;

  /** Whether a series of this scope is wanted. One that has no scope is counted. */
  boolean admits(String scope, @Nullable Set<String> wanted) {
    if (scope.isEmpty()) {
      unscoped++;
      return false;
    }
    return wanted == null || wanted.contains(scope);
  }

  void add(String scope, Point point) {
    points.computeIfAbsent(scope, unused -> new ArrayList<>()).add(point);
  }

  void discard(String scope, int values) {
    if (values > 0) {
      discarded.merge(scope, values, Integer::sum);
    }
  }

  /** Those of one scope and kind become one, with the first example. */
  void doubt(Doubt more) {
    List<Doubt> known = doubts.computeIfAbsent(more.scope(), unused -> new ArrayList<>());
    for (int i = 0; i < known.size(); i++) {
      Doubt old = known.get(i);
      if (old.kind() == more.kind()) {
        long series = old.series() + more.series();
        known.set(
            i, new Doubt(old.scope(), old.period(), old.type(), old.kind(), series, old.example()));
        return;
      }
    }
    known.add(more);
  }

  void fail(String scope, TallywatchException failure) {
    failures.put(scope, failure);
  }

  /** Takes in the harvest of other scopes. */
  void addAll(Harvest other) {
    points.putAll(other.points);
    discarded.putAll(other.discarded);
    failures.putAll(other.failures);
    doubts.putAll(other.doubts);
    unscoped += other.unscoped;
  }

  Collected finish() {
    return new Collected(points, discarded, failures, doubts, unscoped);
  }
}
