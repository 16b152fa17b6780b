package io.tallywatch.models.adaptive;

import java.io.IOException;

/**
 * The views of a point that can be unusual, each against its own {@link Yardstick}: its surprise,
 * its novelty, and its residual and its value, both as they are and averaged over 4, 16 and 64
 * points.
 */
final class Signals {
  private static final int SPANS = 4;
  private static final int RESIDUAL = 0;
  private static final int VALUE = SPANS;
  private static final int SURPRISE = 2 * SPANS;
  private static final int NOVELTY = SURPRISE + 1;

  /** The second strongest signal's share of the strength: two witnesses count for more than one. */
  private static final double SECOND = 0.25;

  private final Yardstick[] yardsticks = new Yardstick[NOVELTY + 1];
  private final double[] signals = new double[NOVELTY + 1];
  private final double[] averages = new double[SURPRISE];
  private final SeenValues seenValues = new SeenValues();
  private final double centreRate;
  private double centre;
  private double seen;
  private int strongest;

  Signals(Pace pace) {
    for (int i = 0; i < yardsticks.length; i++) {
      yardsticks[i] = new Yardstick(pace, i == RESIDUAL || i == SURPRISE);
    }
    centreRate = 1.0 / Extremes.BLOCKS / pace.block();
  }

  Yardstick residual() {
    return yardsticks[RESIDUAL];
  }

  Yardstick surprise() {
    return yardsticks[SURPRISE];
  }

  /** Takes a point, and returns its strength: about 1 where it equals the past's extremes. */
  double weigh(double value, double residual, double surprise, double resolution) {
    double least = 1 / ++seen;
    for (int span = 0; span < SPANS; span++) {
      double rate = Math.max(least, 1.0 / (1 << (2 * span)));
      averages[RESIDUAL + span] += rate * (residual - averages[RESIDUAL + span]);
      averages[VALUE + span] += rate * (value - averages[VALUE + span]);
      signals[RESIDUAL + span] = averages[RESIDUAL + span];
      signals[VALUE + span] = averages[VALUE + span] - centre;
    }
    signals[SURPRISE] = surprise;
    signals[NOVELTY] = seenValues.novelty(value);

    double first = 0;
    double second = 0;
    for (int i = 0; i < signals.length; i++) {
      double signal = signals[i];
      yardsticks[i].learn(signal);
      double strength = Math.abs(signal) / (yardsticks[i].reach(signal) + resolution);
      // An average remembers an anomaly that is over; it counts only while the point agrees.
      if (i < SURPRISE && signals[i - i % SPANS] * Math.signum(signal) < Math.abs(signal) / 2) {
        strength = Math.min(strength, 0.5);
      }
      if (strength > first) {
        second = first;
        first = strength;
        strongest = i;
      } else if (strength > second) {
        second = strength;
      }
    }
    return (1 - SECOND) * first + SECOND * second;
  }

  /** Takes a value into the long mean that the value signals are measured from. */
  void recentre(double value) {
    centre += Math.max(1 / seen, centreRate) * (value - centre);
  }

  /** Whether the last point's strongest signal was an average over 16 points or more. */
  boolean isSlow() {
    return strongest < SURPRISE && strongest % SPANS >= 2;
  }

  /** Whether the series has taken values like the last one at other times. */
  boolean isFamiliar() {
    return Math.abs(signals[VALUE]) <= yardsticks[VALUE].reach(signals[VALUE]);
  }

  /** Makes the averages forget an anomaly that has ended, or has become the new level. */
  void settle(double value, double residual) {
    for (int span = 0; span < SPANS; span++) {
      averages[RESIDUAL + span] = residual;
      averages[VALUE + span] = value;
    }
  }

  /** {@code progress} is the factor by which the baseline's errors have just shrunk for good. */
  void closeBlock(double progress) {
    for (int span = 0; span < SPANS; span++) {
      yardsticks[RESIDUAL + span].shrink(progress);
    }
    for (Yardstick yardstick : yardsticks) {
      yardstick.closeBlock();
    }
  }

  void exchange(State state) throws IOException {
    for (Yardstick yardstick : yardsticks) {
      yardstick.exchange(state);
    }
    seenValues.exchange(state);
    state.of(averages);
    centre = state.of(centre);
    seen = state.of(seen);
  }
}
