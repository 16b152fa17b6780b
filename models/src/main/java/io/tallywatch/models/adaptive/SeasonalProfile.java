package io.tallywatch.models.adaptive;

import java.io.IOException;
import java.util.Arrays;

/** The mean of each slot of the last three weeks, and from those a typical day and week. */
final class SeasonalProfile {
  static final int DAILY = 0;
  static final int WEEKLY = 1;

  private static final int WEEKS = 3;
  private static final long NONE = Long.MIN_VALUE;

  private final long step;
  private final long slotMillis;
  private final int slotsPerDay;
  private final float[] means;
  private final float[] scratch = new float[7];

  /** For each season, the typical value of the slot before the present one, it, and the next. */
  private final double[] around = new double[6];

  private long slot = NONE;
  private double sum;
  private int count;

  SeasonalProfile(long step) {
    this.step = step;
    slotMillis =
        step >= Pace.HOUR ? Pace.HOUR : step >= Pace.HOUR / 2 ? Pace.HOUR / 2 : Pace.HOUR / 4;
    slotsPerDay = (int) (Pace.DAY / slotMillis);
    means = new float[WEEKS * 7 * slotsPerDay + 2];
    Arrays.fill(means, Float.NaN);
  }

  /** Moves to a civil time. Where past days are split evenly, {@code recent} breaks the tie. */
  void moveTo(long time, double recent) {
    long next = Math.floorDiv(time, slotMillis);
    if (next == slot) {
      return;
    }
    if (slot != NONE) {
      means[Math.floorMod(slot, means.length)] = (float) (sum / count);
      for (long gap = Math.max(slot + 1, next - means.length); gap < next; gap++) {
        means[Math.floorMod(gap, means.length)] = Float.NaN;
      }
    }
    slot = next;
    sum = 0;
    count = 0;
    for (int i = 0; i < 3; i++) {
      around[i] = median(slot + i - 1, DAILY, recent);
      around[3 + i] = median(slot + i - 1, WEEKLY, around[i]);
    }
  }

  /** The typical value at a time of the present slot or later; NaN if no past day has one. */
  double at(int season, long time) {
    long wanted = Math.floorDiv(time, slotMillis);
    long within = Math.floorMod(time, slotMillis);
    double offCentre =
        step >= slotMillis ? 0 : (within - within % step + step / 2.0) / slotMillis - 0.5;
    int side = offCentre < 0 ? -1 : 1;
    double centre = typical(season, wanted);
    double neighbour = typical(season, wanted + side);
    return Double.isNaN(neighbour) ? centre : centre + Math.abs(offCentre) * (neighbour - centre);
  }

  void learn(double value) {
    sum += value;
    count++;
  }

  /** Follows a move of the origin by {@code shift} that applies to the present slot only. */
  void rebase(double shift) {
    sum -= shift * count;
  }

  private double typical(int season, long wanted) {
    if (wanted <= slot + 1) {
      return around[3 * season + (int) (Math.max(wanted, slot - 1) - slot + 1)];
    }
    return median(wanted, season, Double.NaN);
  }

  private double median(long wanted, int season, double tieBreaker) {
    long period = season == DAILY ? slotsPerDay : 7L * slotsPerDay;
    long latest = wanted - period * (Math.max(0, wanted - slot) / period + 1);
    int found = 0;
    for (int back = 0; back < (season == DAILY ? 7 : WEEKS); back++) {
      float mean = means[Math.floorMod(latest - back * period, means.length)];
      if (!Float.isNaN(mean)) {
        scratch[found++] = mean;
      }
    }
    if (found == 0) {
      return Double.NaN;
    }
    Arrays.sort(scratch, 0, found);
    double low = scratch[(found - 1) / 2];
    double high = scratch[found / 2];
    return Double.isNaN(tieBreaker) ? (low + high) / 2 : Math.max(low, Math.min(high, tieBreaker));
  }

  void exchange(State state) throws IOException {
    state.of(means);
    state.of(around);
    slot = state.of(slot);
    sum = state.of(sum);
    count = state.of(count);
  }
}
