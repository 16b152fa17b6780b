package io.tallywatch.rating.internal.collect;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.QueryMeter;
import io.tallywatch.rating.internal.collect.Resources.Owned;
import io.tallywatch.rating.internal.store.Doubt;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds up a {@link QueryMeter}'s samples in one period. Used once. */
final class QueryReading {
  /** The longest gap across which a counter's rise is still billed, unless steps are longer. */
  private static final long LOOK_BACK = Duration.ofHours(1).toMillis();

  /**
   * Read on either side and thrown away. VictoriaMetrics guesses how long a sample lasts from those
   * it has loaded, so points near a range's ends can differ from the same points amid another.
   */
  private static final long MARGIN = Duration.ofMinutes(15).toMillis();

  /** Few enough that a source seldom cuts a slice again, which would leave a piece no margin. */
  private static final int SLICE_STEPS = 360;

  private static final int MAX_SERIES = 1_000_000;

  private static final class Track {
    final Integral integral;
    long seenUpTo = Long.MIN_VALUE;
    long heardAt = Long.MAX_VALUE;
    boolean used;
    boolean gapped;
    int discarded;

    Track(Integral integral) {
      this.integral = integral;
    }
  }

  private final QueryMeter meter;
  private final Period period;
  private final Function<Labels, Owned> resources;
  private final long step;
  private final long lookBack;
  private final TimeRange billed;
  private final Map<Labels, Track> tracks = new LinkedHashMap<>();

  QueryReading(QueryMeter meter, Period period, Resources known) {
    this.meter = meter;
    this.period = period;
    this.resources = known.keepingAll();
    this.step = meter.step().toMillis();
    this.lookBack = meter.kind() == QueryMeter.Kind.COUNTER ? Math.max(LOOK_BACK, 2 * step) : 0;
    this.billed =
        new TimeRange(period.begin().toEpochMilli() + 1, period.end().toEpochMilli())
            .alignedTo(step);
  }

  Harvest read(Source source, @Nullable Set<String> wanted) {
    Harvest harvest = new Harvest();
    if (billed.isEmpty()) {
      return harvest;
    }
    Query query = Query.of(meter.type(), meter.query(), meter.step());
    long newest = System.currentTimeMillis() - source.lag().toMillis();
    long span = Math.max(SLICE_STEPS * step, 4 * MARGIN);
    for (long from = billed.from() - lookBack; from <= billed.to(); from += span) {
      TimeRange slice = new TimeRange(from, Math.min(from + span - 1, billed.to()));
      long to = Math.max(slice.to(), Math.min(slice.to() + MARGIN, newest));
      source.read(
          query, new TimeRange(from - MARGIN, to).alignedTo(step), series -> take(series, slice));
    }
    tracks.forEach((labels, track) -> reap(labels, track, wanted, harvest));
    return harvest;
  }

  private void take(Series series, TimeRange slice) {
    Track track = tracks.computeIfAbsent(series.labels(), unused -> newTrack());
    listen(track, series);
    for (int i = series.indexAfter(slice.from() - 1); i < series.size(); i++) {
      long time = series.time(i);
      if (time > track.seenUpTo && time <= slice.to()) {
        track.seenUpTo = time;
        take(track, time, series.value(i));
      }
    }
  }

  /** Notes billed steps that lack a sample between two that have one. The margins count too. */
  private void listen(Track track, Series series) {
    for (int i = 0; i < series.size(); i++) {
      long time = series.time(i);
      if (time - step > track.heardAt && track.heardAt < billed.to() && time > billed.from()) {
        track.gapped = true;
      }
      track.heardAt = track.heardAt == Long.MAX_VALUE ? time : Math.max(track.heardAt, time);
    }
  }

  private void take(Track track, long time, double value) {
    if (time % step != 0) {
      throw new TallywatchException(
          ErrorKind.BAD_REPLY,
          "the datasource sent a point at %s, between the steps that were asked for; check any caching proxy in between"
              .formatted(Instant.ofEpochMilli(time)));
    }
    if (!track.integral.accepts(value)) {
      track.discarded += billed.contains(time) ? 1 : 0;
    } else if (billed.contains(time)) {
      track.integral.add(time, value);
      track.used = true;
    } else {
      track.integral.recall(time, value);
    }
  }

  private Track newTrack() {
    if (tracks.size() == MAX_SERIES) {
      throw new TallywatchException(
          ErrorKind.LIMIT_EXCEEDED,
          "the query gives more than %d series; narrow or aggregate it".formatted(MAX_SERIES));
    }
    return new Track(
        switch (meter.kind()) {
          case GAUGE -> new Integral.Gauge(meter.step(), meter.per());
          case COUNTER -> new Integral.Counter(lookBack);
        });
  }

  private void reap(Labels labels, Track track, @Nullable Set<String> wanted, Harvest harvest) {
    if (!track.used && track.discarded == 0 && !track.gapped) {
      return;
    }
    Owned owned = resources.apply(labels);
    if (harvest.admits(owned.scope(), wanted)) {
      harvest.discard(owned.scope(), track.discarded);
      if (track.gapped) {
        harvest.doubt(doubt(owned, Doubt.Kind.GAP, labels));
      }
      if (track.integral.wasReset()) {
        harvest.doubt(doubt(owned, Doubt.Kind.RESET, labels));
      }
      if (track.used) {
        BigDecimal qty = track.integral.total().multiply(meter.factor()).stripTrailingZeros();
        harvest.add(
            owned.scope(),
            Point.unpriced(owned.resource(), qty.setScale(Math.max(0, qty.scale()))));
      }
    }
  }

  private Doubt doubt(Owned owned, Doubt.Kind kind, Labels series) {
    return new Doubt(owned.scope(), period, meter.type(), kind, 1, series.toString());
  }
}
