package io.tallywatch.writer;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.testkit.RawSeries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds batches with points a second apart, and what a server should hold after them. */
final class Samples {
  static final long STEP = 1000;

  static final Labels AWKWARD =
      Labels.of(
          "Zone", "sorts before __name__",
          "quote", "say \"hi\"",
          "path", "C:\\new\\",
          "lines", "one\ntwo\r\n\tthree\u0001",
          "text", "Grüße 東京 😀",
          "long", "é".repeat(200));

  private Samples() {}

  static long minutesAgo(int minutes) {
    return System.currentTimeMillis() / STEP * STEP - minutes * 60_000L;
  }

  static Batch batch(String name, Labels labels, long start, double... values) {
    return add(new Batch(), List.of(name), labels, start, values);
  }

  static Batch add(Batch batch, List<String> names, Labels labels, long start, double[]... values) {
    Batch.Entry entry = batch.add(labels, names, values[0].length);
    for (int point = 0; point < entry.size(); point++) {
      entry.setTime(point, start + point * STEP);
      for (int output = 0; output < names.size(); output++) {
        entry.setValue(output, point, values[output][point]);
      }
    }
    return batch;
  }

  /** A batch of series that differ in the label {@code i}. */
  static Batch many(String name, int series, long start, double... values) {
    Batch batch = new Batch();
    for (int i = 0; i < series; i++) {
      add(batch, List.of(name), Labels.of("i", Integer.toString(i)), start, values);
    }
    return batch;
  }

  /** Outputs {@code <prefix>_a} with gaps, {@code _b} without, and {@code _c} with no value. */
  static Batch withGaps(String prefix, long start) {
    double nan = Double.NaN;
    return add(
        new Batch(),
        List.of(prefix + "_a", prefix + "_b", prefix + "_c"),
        AWKWARD,
        start,
        new double[] {nan, 0.5, Double.POSITIVE_INFINITY, -2, Double.NEGATIVE_INFINITY},
        new double[] {1, 2, 3, 4, 5},
        new double[] {nan, nan, nan, nan, nan});
  }

  static List<RawSeries> storedWithGaps(String prefix, long start) {
    return List.of(
        RawSeries.of(named(prefix + "_a", AWKWARD), start + STEP, 2 * STEP, 0.5, -2),
        RawSeries.of(named(prefix + "_b", AWKWARD), start, STEP, 1, 2, 3, 4, 5));
  }

  static Map<String, String> named(String name, Labels labels) {
    Map<String, String> map = new HashMap<>(labels.toMap());
    map.put(Labels.NAME, name);
    return map;
  }
}
