package io.tallywatch.testkit;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A series as a server stores it, oldest point first. The labels include {@code __name__}. */
public record RawSeries(Map<String, String> labels, List<Long> times, List<Double> values) {
  public RawSeries {
    if (times.size() != values.size()) {
      throw new IllegalArgumentException(times.size() + " times for " + values.size() + " values");
    }
  }

  /** Points that lie {@code step} milliseconds apart. */
  public static RawSeries of(Map<String, String> labels, long start, long step, double... values) {
    return new RawSeries(
        labels,
        LongStream.range(0, values.length).map(i -> start + i * step).boxed().toList(),
        IntStream.range(0, values.length).mapToObj(i -> values[i]).toList());
  }

  public String name() {
    return labels.getOrDefault("__name__", "");
  }
}
