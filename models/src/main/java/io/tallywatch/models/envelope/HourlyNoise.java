package io.tallywatch.models.envelope;

import io.tallywatch.models.internal.Vectors;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** How noisy each hour of the day is beside the whole day: busy hours mostly vary more. */
final class HourlyNoise {
  private static final int HOURS = 24;
  private static final int WHOLE_DAY = HOURS;

  /** Each hour starts with this many points of the whole day's noise. */
  private static final double PRIOR_POINTS = 64;

  private final double decay;

  /** An hour is aged only by its own points, each of which stands for one of every hour. */
  private final double hourDecay;

  private final double[] sums = new double[HOURS + 1];
  private final double[] weights = new double[HOURS + 1];

  HourlyNoise(double decay) {
    this.decay = decay;
    hourDecay = Math.pow(decay, HOURS);
  }

  /** Above 0, and 1 until something has been learned. */
  double factor(Calendar calendar) {
    if (sums[WHOLE_DAY] < Double.MIN_NORMAL) {
      return 1;
    }
    int hour = calendar.hour();
    double usualPoints = Math.min(sums[hour] / sums[WHOLE_DAY], 1) * weights[WHOLE_DAY];
    return (usualPoints + PRIOR_POINTS) / (weights[hour] + PRIOR_POINTS);
  }

  void learn(Calendar calendar, double distance) {
    add(calendar.hour(), hourDecay, distance);
    add(WHOLE_DAY, decay, distance);
  }

  void save(DataOutput out) throws IOException {
    Vectors.save(sums, out);
    Vectors.save(weights, out);
  }

  void restore(DataInput in) throws IOException {
    Vectors.restore(sums, in);
    Vectors.restore(weights, in);
  }

  private void add(int at, double keep, double distance) {
    sums[at] = keep * sums[at] + distance;
    weights[at] = keep * weights[at] + 1;
  }
}
