package io.tallywatch.app.takeover;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.ledger.Entry;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads CloudKitty's rated points, a window of time after another. */
final class Dataframes {
  private static final String PATH = "/v2/dataframes";
  private static final int PAGE = 5_000;
  private static final Duration LONGEST_WINDOW = Duration.ofDays(7);
  private static final Set<String> CALENDAR = Entry.calendarLabels(LocalDate.EPOCH).keySet();

  private record Key(@Nullable String scope, Period period, String type, String unit) {}

  private final CloudKitty server;
  private final RatingSettings settings;

  Dataframes(CloudKitty server) {
    this.server = server;
    settings = server.settings();
  }

  /** A day at most before the first point, or {@code end} if none begins before that. */
  Instant begin(Instant end) {
    Instant low = Instant.EPOCH;
    if (!low.isBefore(end) || count(new Period(low, end)) == 0) {
      return end;
    }
    // No store promises an order, so the counts are halved down.
    for (Instant high = end; Duration.between(low, high).toDays() >= 1; ) {
      Instant middle = low.plusSeconds(Duration.between(low, high).toSeconds() / 2);
      if (count(new Period(low, middle)) > 0) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return low;
  }

  /** Hands over the entries that begin in each window. A window is whole periods long. */
  void each(Period range, BiConsumer<Period, List<Entry>> receiver) {
    long longest = Math.max(1, LONGEST_WINDOW.dividedBy(settings.period()));
    long periods = 1;
    for (Instant begin = range.begin(); begin.isBefore(range.end()); ) {
      Period window =
          new Period(
              begin,
              Collections.min(
                  List.of(begin.plus(settings.period().multipliedBy(periods)), range.end())));
      long count = count(window);
      // A window that fits one page needs no offset, which is slow and rests on the store's order.
      if (count > PAGE && periods > 1) {
        periods /= 2;
        continue;
      }
      receiver.accept(window, read(window, count));
      begin = window.end();
      periods = count < PAGE / 2 ? Math.min(longest, 2 * periods) : periods;
    }
  }

  long count(Period range) {
    return page(range, 0, 1)
        .map(reply -> CloudKitty.decimal(reply, "total").longValue())
        .orElse(0L);
  }

  private Optional<JsonNode> page(Period range, long offset, int limit) {
    return server.find(
        PATH, Map.of("begin", range.begin(), "end", range.end(), "offset", offset, "limit", limit));
  }

  private List<Entry> read(Period window, long count) {
    Map<Key, List<Point>> points = new LinkedHashMap<>();
    long taken = 0;
    // One page more than the count calls for, if the last is full: some stores cap their count.
    for (long offset = 0; count > 0 && offset == taken; offset += PAGE) {
      for (JsonNode frame :
          page(window, offset, PAGE)
              .map(reply -> CloudKitty.array(reply, "dataframes"))
              .orElse(List.of())) {
        taken += take(frame, points);
      }
    }
    if (taken < count) {
      throw new TallywatchException(
          ErrorKind.UNAVAILABLE,
          "CloudKitty counts %d points from %s and gave %d; if it is reprocessing, wait and run this again"
              .formatted(count, window, taken));
    }
    String currency = settings.prices() == null ? "" : settings.currency();
    List<Entry> entries = new ArrayList<>();
    points.forEach(
        (key, some) ->
            entries.add(
                new Entry(
                    key.scope,
                    key.period,
                    key.type,
                    key.unit,
                    currency,
                    Entry.Origin.IMPORTED,
                    LocalDate.ofInstant(key.period.begin(), settings.zone()),
                    null,
                    some)));
    return entries;
  }

  private int take(JsonNode frame, Map<Key, List<Point>> points) {
    Instant begin = server.time(frame.path("period"), "begin");
    Instant end = server.time(frame.path("period"), "end");
    if (begin == null || end == null) {
      throw CloudKitty.odd(PATH, "a frame has no period");
    }
    int taken = 0;
    for (Map.Entry<String, JsonNode> type : frame.path("usage").properties()) {
      for (JsonNode point : type.getValue()) {
        Resource resource =
            new Resource(labels(point.path("groupby")), labels(point.path("metadata")));
        Key key =
            new Key(
                CloudKitty.optional(point.path("groupby"), settings.scopeKey()),
                new Period(begin, end),
                type.getKey(),
                point.at("/vol/unit").asText(""));
        points
            .computeIfAbsent(key, absent -> new ArrayList<>())
            .add(
                new Point(
                    resource,
                    CloudKitty.decimal(point.path("vol"), "qty"),
                    CloudKitty.decimal(point.path("rating"), "price"),
                    true));
        taken++;
      }
    }
    return taken;
  }

  /** Without the calendar labels, which the ledger works out from an entry's day. */
  private static Map<String, String> labels(JsonNode object) {
    Map<String, String> labels = new LinkedHashMap<>();
    object.forEachEntry((name, value) -> labels.put(name, value.asText("")));
    if (labels.keySet().containsAll(CALENDAR)) {
      labels.keySet().removeAll(CALENDAR);
    }
    return labels;
  }
}
