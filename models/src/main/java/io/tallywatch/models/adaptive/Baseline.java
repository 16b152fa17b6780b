package io.tallywatch.models.adaptive;

import java.io.IOException;

/** The expected value: a blend of no season, a daily and a weekly one, each on its own level. */
final class Baseline {
  private static final int FLAT = 0;
  private static final int DAILY = 1;
  private static final int CANDIDATES = 3;

  /** Longer than a weekend, and too short for the median of seven days to reach a new level. */
  private static final long TRIAL = 3 * Pace.DAY;

  private static final long NO_TRIAL = Long.MAX_VALUE;

  private static final double LEVEL_HOURS = 12;

  /** A point pulls a level by at most this many mean errors, so spikes leave little trace. */
  private static final double PULL = 2;

  private final SeasonalProfile profile;
  private final int probation;
  private final double levelRate;
  private final double errorRate;
  private final double[] levels = new double[CANDIDATES];
  private final double[] formerLevels = new double[CANDIDATES];
  private final double[] errors = new double[CANDIDATES];
  private final double[] seen = new double[CANDIDATES];
  private final double[] shapes = new double[CANDIDATES];
  private long trialSince = NO_TRIAL;

  /** The lowest that a season's error has been, as a share of the level's. */
  private double leastShare = 1;

  Baseline(Pace pace) {
    profile = new SeasonalProfile(pace.step());
    probation = pace.block();
    levelRate = pace.rate(LEVEL_HOURS * Pace.HOUR, 12);
    errorRate = pace.rate(3 * Pace.DAY, 24);
  }

  /** The expected value of the next point, which is at this civil time. */
  double next(long time, double recent, double resolution) {
    if (time - TRIAL >= trialSince) {
      confirm();
    }
    profile.moveTo(time, recent);
    for (int k = FLAT + 1; k < CANDIDATES; k++) {
      shapes[k] = profile.at(k - 1, time);
      levels[k] -= profile.jump(k - 1);
      formerLevels[k] -= profile.jump(k - 1);
    }
    return at(time, resolution);
  }

  /** The expected value at that time or any later one. */
  double at(long time, double resolution) {
    return blend(levels, time, resolution);
  }

  private double blend(double[] levels, long time, double resolution) {
    double sum = levels[FLAT];
    double weights = 1;
    for (int k = FLAT + 1; k < CANDIDATES; k++) {
      double shape = profile.at(k - 1, time);
      if (!Double.isNaN(shape) && seen[k] >= probation) {
        double weight = Blend.weight(errors[k], errors[FLAT], resolution);
        sum += weight * (shape + levels[k]);
        weights += weight;
      }
    }
    return sum / weights;
  }

  /** Whether a season explains the series clearly better than a level alone. */
  boolean isSeasonal() {
    for (int k = FLAT + 1; k < CANDIDATES; k++) {
      if (seen[k] >= probation && errors[k] < errors[FLAT] * 2 / 3) {
        return true;
      }
    }
    return false;
  }

  /**
   * The factor, at most 1, by which seasons have cut the errors since this was last asked. Records
   * set before a season was known say little about what is unusual now.
   */
  double progress() {
    double share = 1;
    for (int k = FLAT + 1; k < CANDIDATES; k++) {
      if (seen[k] >= probation && errors[k] < errors[FLAT]) {
        share = Math.min(share, errors[k] / errors[FLAT]);
      }
    }
    if (share >= leastShare) {
      return 1;
    }
    double factor = share / leastShare;
    leastShare = share;
    return factor;
  }

  /** Learns the point given to {@link #next}; the levels stay put while {@code frozen}. */
  void learn(double value, boolean frozen, double resolution) {
    profile.learn(value);
    for (int k = 0; k < CANDIDATES; k++) {
      if (Double.isNaN(shapes[k])) {
        continue;
      }
      if (seen[k]++ == 0) {
        errors[k] = errors[FLAT];
      }
      double error = value - shapes[k] - levels[k];
      boolean trusted = seen[k] >= probation && errors[k] > resolution;
      double limit = trusted ? PULL * errors[k] : Double.POSITIVE_INFINITY;
      if (!frozen) {
        levels[k] += Math.max(levelRate, 1 / seen[k]) * Math.max(-limit, Math.min(limit, error));
      }
      double size = Math.min(Math.abs(error), 3 * Math.max(limit, PULL * errors[FLAT]));
      errors[k] +=
          Math.max(errorRate, 1 / (seen[k] + (k == FLAT ? 0 : probation))) * (size - errors[k]);
    }
  }

  /** Moves to a new level, on trial; the anomaly that led there began at that civil time. */
  void adopt(double shift, long onset) {
    if (trialSince == NO_TRIAL) {
      System.arraycopy(levels, 0, formerLevels, 0, CANDIDATES);
      trialSince = onset;
    }
    for (int k = 0; k < CANDIDATES; k++) {
      levels[k] += shift;
    }
  }

  /** What would be expected without the level on trial; NaN if there is none. */
  double former(long time, double resolution) {
    return trialSince == NO_TRIAL ? Double.NaN : blend(formerLevels, time, resolution);
  }

  /** Gives up the level on trial: it was a long anomaly, or a first weekend. */
  void revert() {
    System.arraycopy(formerLevels, 0, levels, 0, CANDIDATES);
    trialSince = NO_TRIAL;
  }

  /** Lifts the past to the new level, or the seasons would jump when their medians reach it. */
  private void confirm() {
    double shift = levels[DAILY] - formerLevels[DAILY];
    profile.lift(trialSince, shift);
    for (int k = FLAT + 1; k < CANDIDATES; k++) {
      levels[k] -= seen[k] > 0 ? shift : levels[k];
    }
    trialSince = NO_TRIAL;
  }

  void exchange(State state) throws IOException {
    profile.exchange(state);
    state.of(levels);
    state.of(formerLevels);
    trialSince = state.of(trialSince);
    state.of(errors);
    state.of(seen);
    leastShare = state.of(leastShare);
  }
}
