package io.tallywatch.benchmarks.accuracy;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Models;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Our half of {@code benchmarks/peers/prophet_accuracy.py}.
 *
 * <p>Each argument is a file: the seasonality mode, the number of points to fit on, and then lines
 * of "milliseconds value". Beside it goes a {@code .out} file: the CPU seconds of a warm fit, and
 * then "yhat lower upper" for each later point.
 */
public final class ProphetForecast {
  private static final int REPEATS = 3;

  private ProphetForecast() {}

  public static void main(String[] files) throws IOException {
    // The first round warms the compiler, and the second overwrites its results.
    for (int round = 0; round < 2; round++) {
      for (String file : files) {
        Files.write(Path.of(file + ".out"), forecast(Files.readAllLines(Path.of(file))));
      }
    }
  }

  private static List<String> forecast(List<String> lines) {
    Map<String, ?> settings = Map.of("args", Map.of("seasonality_mode", lines.get(0)));
    SeriesModel model = (SeriesModel) Models.load().create("prophet", settings);
    int fitted = Integer.parseInt(lines.get(1));
    List<String[]> points = lines.stream().skip(2).map(line -> line.split(" ", -1)).toList();
    long[] times = points.stream().mapToLong(point -> Long.parseLong(point[0])).toArray();
    double[] values = points.stream().mapToDouble(point -> Double.parseDouble(point[1])).toArray();
    SeriesScorer scorer =
        new SeriesScorer(model, Context.of(Duration.ofMillis(times[1] - times[0])));

    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadCpuTime();
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      for (int i = 0; i < fitted; i++) {
        scorer.learn(times[i], values[i]);
      }
      scorer.fit();
    }
    List<String> results = new ArrayList<>();
    results.add(Double.toString((threads.getCurrentThreadCpuTime() - before) / 1e9 / REPEATS));

    Estimate estimate = new Estimate(model);
    for (int i = fitted; i < times.length; i++) {
      scorer.score(times[i], values[i], estimate);
      results.add(estimate.yhat() + " " + estimate.lower() + " " + estimate.upper());
    }
    return results;
  }
}
