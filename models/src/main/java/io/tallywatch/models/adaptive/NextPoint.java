package io.tallywatch.models.adaptive;

import java.io.IOException;

/**
 * Predicts one step ahead from the last few points. In a smooth series a small jump stands out
 * against this, although it is lost in the baseline's errors.
 */
final class NextPoint {
  private static final double RECENT_POINTS = 6;

  private final double errorRate;
  private final double[] guesses = new double[4];
  private final double[] errors = new double[4];
  private double seen;
  private double last;
  private double slope;
  private double recent;
  private double lastResidual;
  private double recentResidual;

  NextPoint(Pace pace) {
    errorRate = pace.rate(3 * Pace.DAY, 24);
  }

  /** The mean of the last few values. */
  double recent() {
    return recent;
  }

  double recentResidual() {
    return recentResidual;
  }

  /** Starts again at a point, after a gap across which nothing is a jump. */
  void restart(double value, double residual) {
    last = value;
    recent = value;
    slope = 0;
    lastResidual = residual;
    recentResidual = residual;
  }

  /** Returns the value less its prediction, and learns it. */
  double surprise(double value, double expected, double resolution) {
    guesses[0] = expected + recentResidual;
    guesses[1] = expected + lastResidual;
    guesses[2] = last + slope;
    guesses[3] = recent;
    double sum = 0;
    double weights = 0;
    for (int k = 0; k < guesses.length; k++) {
      double weight = Blend.weight(errors[k], errors[0], resolution);
      sum += weight * guesses[k];
      weights += weight;
    }
    double rate = Math.max(errorRate, 1 / ++seen);
    for (int k = 0; k < guesses.length; k++) {
      errors[k] += rate * (Math.abs(value - guesses[k]) - errors[k]);
    }
    slope += (value - last - slope) / 2;
    last = value;
    recent += (value - recent) / RECENT_POINTS;
    lastResidual = value - expected;
    recentResidual += (lastResidual - recentResidual) / RECENT_POINTS;
    // A step that the baseline foresaw is no surprise, whatever the guesses that ignore it say.
    double limit = 4 * Math.abs(value - guesses[0]);
    return Math.max(-limit, Math.min(limit, value - sum / weights));
  }

  /** Follows a baseline that has just moved by {@code shift}. */
  void rebase(double shift) {
    lastResidual -= shift;
    recentResidual -= shift;
  }

  void exchange(State state) throws IOException {
    state.of(errors);
    seen = state.of(seen);
    last = state.of(last);
    slope = state.of(slope);
    recent = state.of(recent);
    lastResidual = state.of(lastResidual);
    recentResidual = state.of(recentResidual);
  }
}
