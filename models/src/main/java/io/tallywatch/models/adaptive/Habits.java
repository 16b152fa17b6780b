package io.tallywatch.models.adaptive;

import java.io.IOException;
import java.util.Arrays;

/**
 * How far the residual goes at each hour on most days. A nightly job is too brief and too
 * unpunctual for the baseline to follow, but it is no anomaly.
 */
final class Habits {
  private static final int DAYS = 7;
  private static final int HOURS = (DAYS + 1) * 24;
  private static final long NONE = Long.MIN_VALUE;

  private final int leeway;

  /** For each hour, the extreme below and the extreme above. */
  private final char[] extremes = new char[2 * HOURS];

  private final char[] scratch = new char[DAYS];
  private final double[] usual = new double[2];
  private long first = NONE;
  private long hour = NONE;

  Habits(Pace pace) {
    leeway = pace.step() < Pace.HOUR ? 1 : 0;
  }

  void moveTo(long time) {
    long next = Math.floorDiv(time, Pace.HOUR);
    if (next <= hour) {
      return;
    }
    for (long past = Math.max(hour, next - HOURS) + 1; past <= next; past++) {
      extremes[index(past, 0)] = 0;
      extremes[index(past, 1)] = 0;
    }
    hour = next;
    first = first == NONE ? hour : first;
    int days = (int) Math.min(DAYS, (hour - first + 1) / 24);
    for (int side = 0; side < 2 && days >= 2; side++) {
      for (int day = 0; day < days; day++) {
        char most = 0;
        for (int off = -leeway; off <= leeway; off++) {
          most = (char) Math.max(most, extremes[index(hour - 24L * (day + 1) + off, side)]);
        }
        scratch[day] = most;
      }
      Arrays.sort(scratch, 0, days);
      usual[side] = Sizes.unpack(scratch[(days - 1) / 2]);
    }
  }

  /**
   * The size that most days reached around this hour, on the side of {@code residual}. Part of it
   * holds for the other side too: the baseline takes up some of a job, and a late one falls short.
   */
  double usual(double residual) {
    int side = residual < 0 ? 0 : 1;
    return Math.max(usual[side], usual[1 - side] / 3);
  }

  void learn(double residual) {
    int at = index(hour, residual < 0 ? 0 : 1);
    extremes[at] = (char) Math.max(extremes[at], Sizes.pack(Math.abs(residual)));
  }

  private static int index(long hour, int side) {
    return 2 * Math.floorMod(hour, HOURS) + side;
  }

  void exchange(State state) throws IOException {
    state.of(extremes);
    state.of(usual);
    first = state.of(first);
    hour = state.of(hour);
  }
}
