package io.tallywatch.engine;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Serves functions of time on the step's grid, in pieces, and fails when told to. */
final class FakeSource implements Source {
  final List<TimeRange> reads = new CopyOnWriteArrayList<>();
  BooleanSupplier cut = () -> false;
  ErrorKind failure = ErrorKind.BAD_REPLY;
  int piecePoints = 1_000;
  private final Map<String, Map<Labels, LongFunction<Double>>> queries = new LinkedHashMap<>();

  /** A null value is a gap. */
  FakeSource with(String query, Labels labels, LongFunction<Double> values) {
    queries.computeIfAbsent(query, alias -> new LinkedHashMap<>()).put(labels, values);
    return this;
  }

  static LongFunction<Double> noise(int seed) {
    return time -> 100 + new SplittableRandom(time * 31 + seed).nextGaussian();
  }

  @Override
  public void read(Query query, TimeRange range, Consumer<Series> receiver) {
    reads.add(range);
    long step = query.step().toMillis();
    TimeRange grid = range.alignedTo(step);
    Series piece = new Series(Labels.EMPTY);
    for (long from = grid.from(); from <= grid.to(); from += piecePoints * step) {
      for (var series : queries.getOrDefault(query.alias(), Map.of()).entrySet()) {
        if (cut.getAsBoolean()) {
          throw new TallywatchException(failure, "the read was cut");
        }
        piece.reset(series.getKey());
        for (long t = from; t <= grid.to() && t < from + piecePoints * step; t += step) {
          Double value = series.getValue().apply(t);
          if (value != null) {
            piece.add(t, value);
          }
        }
        receiver.accept(piece);
      }
    }
  }
}
