package io.tallywatch.app.explore;

import static java.util.Objects.requireNonNull;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.rating.internal.promql.PromQl;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A query that a request wants read.
 *
 * @param source opens a source, which the reader closes
 * @param match labels that a series must have
 */
public record Ask(
    Supplier<Source> source,
    Query query,
    TimeRange range,
    Map<String, String> match,
    boolean promQl) {
  /** Two years of minutes. */
  private static final long MOST_STEPS = 1_100_000;

  private static final long MOST_HELD_POINTS =
      Math.min(5_000_000, Runtime.getRuntime().maxMemory() / 256);

  public Ask {
    if (range.from() >= range.to() || range.from() < 0) {
      throw new TallywatchException(
          ErrorKind.BAD_INPUT, "the range must end after it begins, and lie after 1970");
    }
    checkSteps(range.to() - range.from(), query.step());
  }

  static void checkSteps(long millis, Duration step) {
    if (millis / step.toMillis() > MOST_STEPS) {
      throw tooMuch(
          "the range has over %d steps; raise the step, or shorten it".formatted(MOST_STEPS));
    }
  }

  static TallywatchException tooMuch(String message) {
    return new TallywatchException(ErrorKind.LIMIT_EXCEEDED, message);
  }

  /** The query, so that the server sends only the series that match. */
  Query narrowed() {
    List<String> names =
        match.keySet().stream()
            .filter(name -> PromQl.isName(name) && !name.equals(Labels.NAME))
            .toList();
    if (!promQl || names.isEmpty()) {
      return query;
    }
    // Of a metric that does not exist, absent gives one series with the labels that were asked for.
    String wanted =
        names.stream()
            .map(name -> PromQl.equalTo(name, requireNonNull(match.get(name))))
            .collect(Collectors.joining(", "));
    String expr =
        "(%s\n) and on (%s) absent(tallywatch_nothing{%s})"
            .formatted(query.expr(), String.join(", ", names), wanted);
    return Query.of(query.alias(), expr, query.step());
  }

  boolean admits(Labels labels) {
    return match.isEmpty() || labels.toMap().entrySet().containsAll(match.entrySet());
  }

  /** Reads the first {@code limit} series into memory. */
  public List<Series> read(int limit, DoubleConsumer progress) {
    Map<Labels, Series> all = new TreeMap<>();
    long[] points = {0};
    try (Source open = source.get()) {
      long settled = System.currentTimeMillis() - open.lag().toMillis();
      open.read(
          query,
          new TimeRange(range.from(), Math.min(range.to(), settled)),
          piece -> {
            if (piece.size() == 0
                || !admits(piece.labels())
                || (all.size() >= limit && !all.containsKey(piece.labels()))) {
              return;
            }
            points[0] += piece.size() + (all.containsKey(piece.labels()) ? 0 : 20);
            if (points[0] > MOST_HELD_POINTS) {
              throw tooMuch(
                  "the result has over %d points; narrow the query, raise the step, or shorten the range"
                      .formatted(MOST_HELD_POINTS));
            }
            append(all.computeIfAbsent(piece.labels(), Series::new), piece);
            progress.accept((piece.time(0) - range.from()) / (double) (range.to() - range.from()));
          });
    }
    return List.copyOf(all.values());
  }

  /** Adds the points that are new, since a piece may come again. */
  public static void append(Series whole, Series piece) {
    int first = whole.size() == 0 ? 0 : piece.indexAfter(whole.time(whole.size() - 1));
    for (int i = first; i < piece.size(); i++) {
      whole.add(piece.time(i), piece.value(i));
    }
  }
}
