package io.tallywatch.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.testkit.VictoriaMetrics;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/** Series named {@code fleet_load}, labelled like hosts, whose values have all their digits. */
final class Fleet {
  private static final int REQUEST_CHARS = 32 << 20;

  private Fleet() {}

  /**
   * Stores a point at each step from {@code from} to {@code to}, in seconds; both may lie ahead.
   */
  static void load(VictoriaMetrics server, int series, long from, long to, int step) {
    StringJoiner joined = new StringJoiner(",", "],\"timestamps\":[", "]}\n");
    for (long second = from; second <= to; second += step) {
      joined.add(Long.toString(second * 1_000));
    }
    String times = joined.toString();
    SplittableRandom random = new SplittableRandom(1);
    StringBuilder lines = new StringBuilder();
    for (int id = 0; id < series; id++) {
      lines
          .append("{\"metric\":{\"__name__\":\"fleet_load\",\"instance\":\"host-")
          .append(1_000_000 + id)
          .append(":9100\",\"job\":\"node\",\"region\":\"r")
          .append(id % 8)
          .append("\"},\"values\":[");
      double level = random.nextDouble(10, 1_000);
      for (long second = from; second <= to; second += step) {
        lines.append(second == from ? "" : ",").append(level * random.nextGaussian(1, 0.03));
      }
      lines.append(times);
      if (lines.length() > REQUEST_CHARS || id == series - 1) {
        server.importLines(lines.toString().getBytes(UTF_8));
        lines.setLength(0);
      }
    }
  }
}
