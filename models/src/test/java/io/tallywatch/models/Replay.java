package io.tallywatch.models;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** Runs a series through a model that is named as in a config. */
public final class Replay {
  private static final Duration STEP = Duration.ofMinutes(1);

  private Replay() {}

  /** Fits on the first {@code fitted} values; the estimates of those stay null. */
  public static Estimate[] of(String name, Map<String, ?> settings, int fitted, double... values) {
    SeriesModel model = (SeriesModel) Models.load().create(name, settings);
    SeriesScorer scorer = new SeriesScorer(model, Context.of(STEP));
    for (int i = 0; i < fitted; i++) {
      scorer.learn(i * STEP.toMillis(), values[i]);
    }
    scorer.fit();
    Estimate[] estimates = new Estimate[values.length];
    for (int i = fitted; i < values.length; i++) {
      estimates[i] = new Estimate(model);
      scorer.score(i * STEP.toMillis(), values[i], estimates[i]);
    }
    return estimates;
  }

  public static double[] draw(long seed, int count, ToDoubleFunction<Random> next) {
    Random random = new Random(seed);
    double[] values = new double[count];
    Arrays.setAll(values, i -> next.applyAsDouble(random));
    return values;
  }

  /** The weights of the first {@code count} points, as the manual defines them. */
  public static double[] weights(int count, double decay, int fitted, double historyStrength) {
    double[] weights = new double[count];
    Arrays.setAll(
        weights, i -> Math.pow(decay, count - 1 - i) * (i < fitted ? historyStrength : 1));
    return weights;
  }
}
