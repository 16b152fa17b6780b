package io.tallywatch.models.holtwinters;

import java.util.Arrays;

/**
 * The Holt-Winters recursion over a fit window, and its derivative. A state is an array of the
 * level, the trend and each slot's seasonal effect.
 */
final class Smoother {
  static final int LEVEL = 0;
  static final int TREND = 1;
  static final int SEASON = 2;

  /** Alpha, beta, gamma and phi. */
  record Rates(double level, double trend, double season, double damping) {}

  private final Bins bins;
  private final Term trend;
  private final Term season;
  private final double[] state;

  // What the last run met at each bin, which the derivative retraces.
  private final double[] levels;
  private final double[] trends;
  private final double[] bases;
  private final double[] effects;

  Smoother(Bins bins, Form form) {
    this.bins = bins;
    trend = form.trend();
    season = form.season();
    state = new double[SEASON + bins.period];
    levels = new double[bins.size() + 1];
    trends = new double[bins.size() + 1];
    bases = new double[bins.size()];
    effects = new double[bins.size()];
  }

  /** How many steps' worth of trend accrue in {@code steps} steps: φ + φ² + … */
  static double reach(double damping, double steps) {
    if (damping == 1 || steps == 1) {
      return damping * steps;
    }
    return damping * (1 - Math.pow(damping, steps)) / (1 - damping);
  }

  private static double fade(double damping, int steps) {
    return damping == 1 || steps == 1 ? damping : Math.pow(damping, steps);
  }

  /** The sum of squared one-step errors, or the largest number if the recursion blows up. */
  double run(Rates rates, double[] initial) {
    System.arraycopy(initial, 0, state, 0, state.length);
    double level = state[LEVEL];
    double slope = state[TREND];
    double squares = 0;
    for (int i = 0; i < bins.size(); i++) {
      levels[i] = level;
      trends[i] = slope;
      int steps = stepsTo(i);
      int slot = SEASON + bins.slots[i];
      double value = bins.means[i];
      double effect = state[slot];
      double base =
          trend == Term.NONE
              ? level
              : trend.apply(level, trend.repeat(slope, reach(rates.damping, steps)));
      double error = value - season.apply(base, effect);
      squares += error * error;
      level = base + rates.level * (season.remove(value, effect) - base);
      state[slot] += rates.season * (season.remove(value, base) - effect);
      if (trend != Term.NONE) {
        double surprise = rates.trend * (level - base);
        slope = trend.repeat(slope, fade(rates.damping, steps));
        slope += trend == Term.MUL ? slope * surprise / base : surprise;
      }
      bases[i] = base;
      effects[i] = effect;
    }
    state[LEVEL] = level;
    state[TREND] = slope;
    levels[bins.size()] = level;
    trends[bins.size()] = slope;
    return Double.isFinite(squares) ? squares : Double.MAX_VALUE;
  }

  /**
   * The derivative of the last {@link #run} by each initial state. Going backwards gives them all
   * in one pass, where differences would take a pass for each slot of the season.
   */
  double[] gradient(Rates rates) {
    double[] by = new double[state.length];
    for (int i = bins.size() - 1; i >= 0; i--) {
      int steps = stepsTo(i);
      int slot = SEASON + bins.slots[i];
      double value = bins.means[i];
      double base = bases[i];
      double effect = effects[i];
      double byForecast = -2 * (value - season.apply(base, effect));
      double reach = reach(rates.damping, steps);
      double fade = fade(rates.damping, steps);

      double bySurprise = by[TREND] * rates.trend;
      double byBase = -bySurprise;
      if (trend == Term.MUL) {
        bySurprise *= trend.repeat(trends[i], fade) / base;
        byBase = -bySurprise * levels[i + 1] / base;
      }
      double byLevel = by[LEVEL] + bySurprise;
      byBase += byLevel * (1 - rates.level);
      double byEffect = by[slot] * (1 - rates.season);
      if (season == Term.MUL) {
        byBase += byForecast * effect - by[slot] * rates.season * value / (base * base);
        byEffect += byForecast * base - byLevel * rates.level * value / (effect * effect);
      } else {
        byBase += byForecast - by[slot] * rates.season;
        byEffect += byForecast - byLevel * rates.level;
      }
      by[slot] = byEffect;
      if (trend == Term.MUL) {
        by[LEVEL] = byBase * base / levels[i];
        by[TREND] = (byBase * base * reach + by[TREND] * trends[i + 1] * fade) / trends[i];
      } else {
        by[LEVEL] = byBase;
        by[TREND] = trend == Term.NONE ? 0 : byBase * reach + by[TREND] * fade;
      }
    }
    if (season == Term.NONE) {
      Arrays.fill(by, SEASON, by.length, 0);
    }
    return by;
  }

  /** What the last run expected of a bin. */
  double fitted(int bin) {
    return season.apply(bases[bin], effects[bin]);
  }

  /** The sum of the last run's absolute errors. */
  double distance() {
    double sum = 0;
    for (int i = 0; i < bins.size(); i++) {
      sum += Math.abs(bins.means[i] - fitted(i));
    }
    return sum;
  }

  /** The state that the last run ended in. */
  double[] finalState() {
    return state.clone();
  }

  private int stepsTo(int bin) {
    return bin == 0 ? 1 : bins.numbers[bin] - bins.numbers[bin - 1];
  }
}
