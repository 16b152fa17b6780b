package io.tallywatch.models.prophet;

import io.tallywatch.models.prophet.ProphetModel.TrendSettings;

/**
 * The trend's axis, on which the fit window runs from 0 to 1, and its changepoints. A flat trend
 * stays at 0.
 *
 * <p>Coefficients everywhere are laid out as: the level, the first slope, the change of slope at
 * each changepoint, and then one for each column of the {@link Features}.
 */
final class Timeline {
  static final int FIRST_CHANGE = 2;

  final long start;
  final double perMilli;
  final double[] changepoints;

  Timeline(long start, double perMilli, double[] changepoints) {
    this.start = start;
    this.perMilli = perMilli;
    this.changepoints = changepoints;
  }

  /** Spreads the changepoints evenly over the points, not the time, as Prophet does. */
  static Timeline over(History history, TrendSettings settings) {
    long start = history.time(0);
    if (settings.flat() || history.span() == 0) {
      return new Timeline(start, 0, new double[0]);
    }
    int last = (int) (history.size() * settings.range()) - 1;
    int count = Math.max(0, Math.min(settings.changepoints(), last));
    Timeline timeline = new Timeline(start, 1.0 / history.span(), new double[count]);
    for (int c = 0; c < count; c++) {
      int index = (int) Math.rint((c + 1.0) * last / count);
      timeline.changepoints[c] = timeline.position(history.time(index));
    }
    return timeline;
  }

  double position(long time) {
    return (time - start) * perMilli;
  }

  int firstFeature() {
    return FIRST_CHANGE + changepoints.length;
  }

  double trend(double[] coefficients, double position) {
    double trend = coefficients[0] + coefficients[1] * position;
    for (int c = 0; c < changepoints.length && changepoints[c] < position; c++) {
      trend += coefficients[FIRST_CHANGE + c] * (position - changepoints[c]);
    }
    return trend;
  }

  /**
   * The trend's variance at a distance h past the window is this times h³. Changes go on at their
   * past rate r, from a Laplace law with their mean size b, which sums to r · 2b² · h³ / 3.
   */
  double drift(double[] coefficients) {
    double total = 0;
    for (int c = 0; c < changepoints.length; c++) {
      total += Math.abs(coefficients[FIRST_CHANGE + c]);
    }
    return 2 * total * total / (3 * Math.max(1, changepoints.length));
  }
}
