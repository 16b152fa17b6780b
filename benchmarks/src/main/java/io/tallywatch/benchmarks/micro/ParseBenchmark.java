package io.tallywatch.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.reader.internal.MatrixParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.StringJoiner;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Parses a range query's reply, shaped like history or like one live round. */
@State(Scope.Thread)
@OperationsPerInvocation(Fleet.POINTS)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls setUp.
public class ParseBenchmark {
  @Param({"1440", "1"})
  public int pointsPerSeries;

  private byte[] reply;

  @Setup
  public void setUp() {
    StringJoiner result =
        new StringJoiner(
            ",", "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[", "]}}");
    for (int series = 0; series < Fleet.POINTS / pointsPerSeries; series++) {
      StringJoiner labels = new StringJoiner(",").add("\"__name__\":\"fleet_load\"");
      Fleet.labels(series).toMap().forEach((k, v) -> labels.add("\"%s\":\"%s\"".formatted(k, v)));
      StringJoiner points = new StringJoiner(",");
      double[] values = Fleet.values(series, pointsPerSeries);
      for (int i = 0; i < values.length; i++) {
        points.add("[%d,\"%s\"]".formatted(Fleet.time(i) / 1000, values[i]));
      }
      result.add("{\"metric\":{%s},\"values\":[%s]}".formatted(labels, points));
    }
    reply = result.toString().getBytes(UTF_8);
  }

  @Benchmark
  public int parse(Blackhole hole) throws IOException {
    return MatrixParser.parse(new ByteArrayInputStream(reply), hole::consume).series();
  }
}
