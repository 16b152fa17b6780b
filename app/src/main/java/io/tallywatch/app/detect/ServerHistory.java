package io.tallywatch.app.detect;

import io.tallywatch.app.explore.Ask;
import io.tallywatch.console.Progress;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.models.internal.Scalars;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a query's recent past into memory. */
final class ServerHistory {
  private ServerHistory() {}

  /** Returns at least one series, in the order of the labels. */
  static List<Series> read(Source source, Query query, Duration since, Progress progress) {
    long end = Instant.now().minus(source.lag()).toEpochMilli();
    TimeRange range = new TimeRange(Math.max(0, end - since.toMillis()), end);
    Map<Labels, Series> all = new TreeMap<>();
    source.read(
        query,
        range,
        piece -> {
          if (piece.size() == 0) {
            return;
          }
          Ask.append(all.computeIfAbsent(piece.labels(), Series::new), piece);
          progress.set((piece.time(0) - range.from()) / (double) since.toMillis());
        });
    if (all.isEmpty()) {
      throw new TallywatchException(
          ErrorKind.BAD_QUERY,
          "the query returned no data for the last %s; check --query, --since and --tenant-id"
              .formatted(Scalars.format(since)));
    }
    return List.copyOf(all.values());
  }
}
