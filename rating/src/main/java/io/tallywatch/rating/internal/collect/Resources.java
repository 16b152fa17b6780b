package io.tallywatch.rating.internal.collect;

import io.tallywatch.core.Labels;
import io.tallywatch.core.internal.DenseMap;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.ledger.Entry;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns series into resources, and remembers them: the same ones come period after period, and the
 * same object is cheap to recognise further on. Thread-safe.
 */
final class Resources {
  private static final Set<String> CALENDAR = Entry.calendarLabels(LocalDate.EPOCH).keySet();
  private static final int BYTES_PER_RESOURCE = 450;
  private static final int BYTES_PER_LABEL = 50;

  /**
   * A full cache takes nothing in until it has turned away this many times its size, and then
   * starts afresh. Evicting the oldest would never hit once a period's series outnumber the room.
   */
  private static final int PATIENCE = 8;

  /** A resource and its scope, which is empty if the series names none. */
  record Owned(String scope, Resource resource) {}

  /** The labels to keep; with no {@code groupby}, all but the metric's name. */
  private record Shape(@Nullable List<String> groupby, List<String> metadata) {}

  private final String scopeKey;
  private final long maxBytes;
  private final Map<Shape, DenseMap<Labels, Owned>> known = new HashMap<>();
  private long offeredBytes;

  Resources(String scopeKey, long maxBytes) {
    this.scopeKey = scopeKey;
    this.maxBytes = maxBytes;
  }

  /** Keeps the listed labels, with empty text for those that a series lacks. */
  Function<Labels, Owned> keeping(List<String> groupby, List<String> metadata) {
    return lookUp(new Shape(groupby, metadata));
  }

  Function<Labels, Owned> keepingAll() {
    return lookUp(new Shape(null, List.of()));
  }

  private synchronized Function<Labels, Owned> lookUp(Shape shape) {
    DenseMap<Labels, Owned> cache = known.computeIfAbsent(shape, unused -> new DenseMap<>());
    return labels -> {
      Owned owned;
      synchronized (this) {
        owned = cache.get(labels);
      }
      if (owned == null) {
        owned = build(shape, labels);
        offer(cache, labels, owned);
      }
      return owned;
    };
  }

  private Owned build(Shape shape, Labels labels) {
    List<String> names = shape.groupby();
    Map<String, String> values = (names == null ? labels.without(Labels.NAME) : labels).toMap();
    Map<String, String> groupby = pick(values, names == null ? values.keySet() : names);
    groupby.keySet().removeAll(CALENDAR);
    return new Owned(
        values.getOrDefault(scopeKey, "").intern(),
        new Resource(groupby, pick(values, shape.metadata())));
  }

  private static Map<String, String> pick(Map<String, String> values, Collection<String> names) {
    Map<String, String> picked = new LinkedHashMap<>();
    for (String name : names) {
      picked.put(name.intern(), values.getOrDefault(name, "").intern());
    }
    return picked;
  }

  private synchronized void offer(DenseMap<Labels, Owned> cache, Labels labels, Owned owned) {
    int count = owned.resource().groupby().size() + owned.resource().metadata().size();
    offeredBytes +=
        BYTES_PER_RESOURCE + BYTES_PER_LABEL * (long) count + 2L * labels.encodedLength();
    if (offeredBytes <= maxBytes) {
      cache.putIfAbsent(labels, owned);
    } else if (offeredBytes / (1 + PATIENCE) > maxBytes) {
      known.values().forEach(DenseMap::clear);
      offeredBytes = 0;
    }
  }
}
