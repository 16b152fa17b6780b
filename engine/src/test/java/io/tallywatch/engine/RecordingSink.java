package io.tallywatch.engine;

import io.tallywatch.core.Batch;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TallywatchException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** Keeps every finite value in the order written, doubles included, and fails when told to. */
final class RecordingSink implements Sink {
  record Point(long time, double value) {}

  final Map<Labels, List<Point>> written = new TreeMap<>();
  BooleanSupplier down = () -> false;
  int largestBatch;

  @Override
  public synchronized void write(Batch batch) {
    if (down.getAsBoolean()) {
      throw new TallywatchException(ErrorKind.UNAVAILABLE, "the sink is down");
    }
    largestBatch = Math.max(largestBatch, batch.valueCount());
    for (Batch.Entry entry : batch) {
      for (int output = 0; output < entry.names().size(); output++) {
        Map<String, String> labels = new HashMap<>(entry.labels().toMap());
        labels.put(Labels.NAME, entry.names().get(output));
        Labels key = Labels.of(labels);
        for (int i = 0; i < entry.size(); i++) {
          if (Double.isFinite(entry.value(output, i))) {
            written
                .computeIfAbsent(key, k -> new ArrayList<>())
                .add(new Point(entry.time(i), entry.value(output, i)));
          }
        }
      }
    }
  }

  /** The points of all series that have these labels. */
  synchronized List<Point> points(String name, String... labels) {
    return written.entrySet().stream()
        .filter(series -> series.getKey().get(Labels.NAME).equals(name))
        .filter(
            series ->
                series
                    .getKey()
                    .toMap()
                    .entrySet()
                    .containsAll(Labels.of(labels).toMap().entrySet()))
        .flatMap(series -> series.getValue().stream())
        .toList();
  }

  List<Long> minutes(String name, String... labels) {
    return points(name, labels).stream().map(point -> point.time() / Fixtures.MINUTE).toList();
  }

  List<Double> values(String name, String... labels) {
    return points(name, labels).stream().map(Point::value).toList();
  }
}
