package io.tallywatch.models.holtwinters;

import static io.tallywatch.models.holtwinters.Smoother.LEVEL;
import static io.tallywatch.models.holtwinters.Smoother.SEASON;
import static io.tallywatch.models.holtwinters.Smoother.TREND;

import java.util.Arrays;

/** Initial states by classical decomposition: what each slot adds to a moving average. */
final class FirstGuess {
  /** How many bins are averaged for a level. */
  static final int LEVEL_BINS = 10;

  private FirstGuess() {}

  /** The state before the first bin, judged from the first {@code size} bins. */
  static double[] of(Bins bins, Form form, int size) {
    double[] state = new double[SEASON + bins.period];
    if (form.season() != Term.NONE) {
      setSeason(bins, form.season(), size, state);
    }
    int count = Math.min(LEVEL_BINS, (size + 1) / 2);
    state[LEVEL] = level(bins, form.season(), state, 0, count);
    if (form.trend() != Term.NONE) {
      Term trend = form.trend();
      double end = level(bins, form.season(), state, size - count, size);
      double steps = bins.numbers[size - count] - bins.numbers[0];
      state[TREND] = trend.repeat(trend.remove(end, state[LEVEL]), 1 / steps);
      state[LEVEL] = trend.remove(state[LEVEL], trend.repeat(state[TREND], (count + 1) / 2.0));
    }
    return state;
  }

  private static double level(Bins bins, Term season, double[] state, int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) {
      sum += season.remove(bins.means[i], state[SEASON + bins.slots[i]]);
    }
    return sum / (to - from);
  }

  private static void setSeason(Bins bins, Term season, int size, double[] state) {
    int period = bins.period;
    double[] sums = new double[size + 1];
    for (int i = 0; i < size; i++) {
      sums[i + 1] = sums[i] + bins.means[i];
    }
    Arrays.fill(state, SEASON, state.length, season.neutral());
    int[] counts = new int[period];
    int from = 0;
    int to = 0;
    for (int i = 0; i < size; i++) {
      int centred = bins.numbers[i] - period / 2;
      int start = Math.max(bins.numbers[0], Math.min(centred, bins.numbers[size - 1] + 1 - period));
      while (bins.numbers[from] < start) {
        from++;
      }
      while (to < size && bins.numbers[to] < start + period) {
        to++;
      }
      // Near the ends the average is off centre and a trend leaks in, so it only fills a void.
      int slot = bins.slots[i];
      if (start == centred || counts[slot] == 0) {
        double effect = season.remove(bins.means[i], (sums[to] - sums[from]) / (to - from));
        counts[slot] += start == centred ? 1 : 0;
        state[SEASON + slot] += (effect - state[SEASON + slot]) / Math.max(1, counts[slot]);
      }
    }
  }
}
