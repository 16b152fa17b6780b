package io.tallywatch.reader;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A lasting copy of what a receiver was handed. */
public record Piece(Labels labels, List<Long> times, List<Double> values) {
  public static Consumer<Series> into(List<Piece> pieces) {
    return series ->
        pieces.add(
            new Piece(
                series.labels(),
                IntStream.range(0, series.size()).mapToObj(series::time).toList(),
                IntStream.range(0, series.size()).mapToObj(series::value).toList()));
  }

  static List<Piece> read(Source source, Query query, TimeRange range) {
    List<Piece> pieces = new ArrayList<>();
    source.read(query, range, into(pieces));
    return pieces;
  }

  static List<Long> allTimes(List<Piece> pieces) {
    return pieces.stream().flatMap(piece -> piece.times().stream()).toList();
  }
}
