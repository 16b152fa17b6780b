package io.tallywatch.models.prophet;

import java.util.Arrays;
import java.util.function.Function;

/** Prophet's posterior, and the search for its mode by Gauss-Newton steps. */
final class Posterior {
  private static final double TREND_PRIOR_SCALE = 5;
  private static final double NOISE_PRIOR_VARIANCE = 0.25;

  /** A perfect fit has no mode: its density grows without end as the noise shrinks. */
  private static final double LEAST_VARIANCE = 1e-20;

  /** In log density. One standard error of one coefficient is worth 0.5. */
  private static final double TOLERANCE = 0.01;

  /**
   * A step that gains less than this per point shrinks the noise by under 0.01%. Such steps can go
   * on for long, trading a smaller trend for larger multiplicative effects.
   */
  private static final double CRAWL = 1e-4;

  private static final int MAX_ROUNDS = 50;

  private final Function<double[], NormalEquations> equationsAt;
  private final int points;
  private final double level;
  private final double changeScale;

  /** Of the normal priors; 0 for the changes of slope, whose prior is Laplace's. */
  private final double[] precisions;

  Posterior(
      History history, Timeline timeline, Features features, CivilClock clock, double changeScale) {
    equationsAt = origin -> new NormalEquations(history, timeline, features, clock, origin);
    points = history.size();
    level = history.mean(0, points);
    this.changeScale = changeScale;
    precisions = new double[timeline.firstFeature() + features.width()];
    Arrays.fill(precisions, 0, Timeline.FIRST_CHANGE, 1 / (TREND_PRIOR_SCALE * TREND_PRIOR_SCALE));
    for (int j = 0; j < features.width(); j++) {
      double scale = features.priorScales[j];
      precisions[timeline.firstFeature() + j] = 1 / (scale * scale);
    }
  }

  /** The likeliest coefficients. */
  double[] mode() {
    double[] best = new double[precisions.length];
    best[0] = level;
    NormalEquations equations = equationsAt.apply(best);
    if (equations.squaredError(best) == 0) {
      return best;
    }
    int passes = 0;
    while (passes < MAX_ROUNDS) {
      double cost = cost(equations, best);
      double[] next = minimum(equations, best);
      if (!(cost(equations, next) < cost - TOLERANCE)) {
        break;
      }
      // With multiplicative effects the quadratic holds only nearby, so a step can overshoot.
      while (passes++ < MAX_ROUNDS) {
        NormalEquations there = equationsAt.apply(next);
        double gain = cost - cost(there, next);
        if (gain > 0 && gain < CRAWL * points) {
          return next;
        }
        if (gain > 0) {
          best = next;
          equations = there;
          break;
        }
        for (int i = 0; i < next.length; i++) {
          next[i] = (next[i] + best[i]) / 2;
        }
      }
    }
    return best;
  }

  /** Solves for the noise and the coefficients in turn, without touching the data. */
  private double[] minimum(NormalEquations equations, double[] from) {
    double[] x = from.clone();
    double[] ridges = new double[x.length];
    double variance = variance(equations.squaredError(x), points);
    for (int round = 0; round < MAX_ROUNDS; round++) {
      for (int i = 0; i < x.length; i++) {
        ridges[i] = variance * precisions[i];
      }
      Lasso.minimise(equations, ridges, variance / changeScale, x);
      double before = variance;
      variance = variance(equations.squaredError(x), points);
      if (variance > 0.999 * before) {
        break;
      }
    }
    return x;
  }

  /** The negative log density, with the noise at its best. */
  private double cost(NormalEquations equations, double[] x) {
    double squaredError = equations.squaredError(x);
    double variance = variance(squaredError, points);
    double cost =
        (points * Math.log(variance) + squaredError / variance + variance / NOISE_PRIOR_VARIANCE)
            / 2;
    for (int i = 0; i < x.length; i++) {
      cost += precisions[i] > 0 ? precisions[i] * x[i] * x[i] / 2 : Math.abs(x[i]) / changeScale;
    }
    return cost;
  }

  /** The likeliest variance of the noise: the root of v² / prior + points · v = squared error. */
  static double variance(double squaredError, int points) {
    double root = Math.sqrt((double) points * points + 4 * squaredError / NOISE_PRIOR_VARIANCE);
    return Math.max(LEAST_VARIANCE, 2 * squaredError / (points + root));
  }
}
