package io.tallywatch.benchmarks.micro;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.writer.internal.JsonLinesEncoder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Encodes five outputs a point for the import API, shaped like history or like one live round. */
@State(Scope.Thread)
@OperationsPerInvocation(Fleet.POINTS)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls setUp.
public class EncodeBenchmark {
  private static final List<String> NAMES =
      List.of("anomaly_score", "y", "yhat", "yhat_lower", "yhat_upper");
  private static final double[] FACTORS = {
    0.001_234_567, 1, 1.012_345_67, 0.876_543_21, 1.123_456_7
  };

  @Param({"1440", "1"})
  public int pointsPerSeries;

  private final Batch batch = new Batch();
  private final JsonLinesEncoder encoder = new JsonLinesEncoder();
  private final OutputStream nowhere = OutputStream.nullOutputStream();

  @Setup
  public void setUp() {
    for (int series = 0; series < Fleet.POINTS / pointsPerSeries; series++) {
      Map<String, String> labels = new HashMap<>(Fleet.labels(series).toMap());
      labels.putAll(
          Map.of("for", "fleet", "model_alias", "z", "scheduler_alias", "s", "preset", "default"));
      Batch.Entry entry = batch.add(Labels.of(labels), NAMES, pointsPerSeries);
      double[] values = Fleet.values(series, pointsPerSeries);
      for (int i = 0; i < values.length; i++) {
        entry.setTime(i, Fleet.time(i));
        for (int output = 0; output < FACTORS.length; output++) {
          entry.setValue(output, i, values[i] * FACTORS[output]);
        }
      }
    }
  }

  @Benchmark
  public void encode() throws IOException {
    encoder.encode(batch, nowhere);
  }
}
