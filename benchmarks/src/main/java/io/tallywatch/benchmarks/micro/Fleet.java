package io.tallywatch.benchmarks.micro;

import io.tallywatch.core.Labels;
import java.util.SplittableRandom;

/** Seeded series like a fleet's load: a level, a daily cycle and noise, at full precision. */
final class Fleet {
  /** The points in each benchmark's input, so that results are per point whatever the shape. */
  static final int POINTS = 28_800;

  static final long STEP = 60_000;

  private static final long START = 1_767_225_600_000L;

  private Fleet() {}

  static Labels labels(int series) {
    return Labels.of(
        "instance", "host-%07d:9100".formatted(series), "job", "node", "region", "r" + series % 8);
  }

  static long time(long point) {
    return START + point * STEP;
  }

  static double[] values(int series, int points) {
    SplittableRandom random = new SplittableRandom(series);
    double level = random.nextDouble(10, 1000);
    double[] values = new double[points];
    for (int i = 0; i < points; i++) {
      values[i] =
          level * (1 + 0.3 * Math.sin(2 * Math.PI * i / 1440) + 0.03 * random.nextGaussian());
    }
    return values;
  }
}
