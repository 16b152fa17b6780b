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

  /** How many past periods each season's median spans so far. */
  private final int[] spans = new int[2];

  private final double[] jumps = new double[2];
  private long firstSlot = Long.MAX_VALUE;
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
    Arrays.fill(jumps, 0);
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
    firstSlot = Math.min(firstSlot, slot);
    for (int season = DAILY; season <= WEEKLY; season++) {
      int periods =
          (int) Math.min(season == DAILY ? 7 : WEEKS, (slot - firstSlot) / period(season));
      for (int i = 0; i < 3; i++) {
        around[3 * season + i] =
            median(slot + i - 1, season, periods, season == DAILY ? recent : around[i]);
      }
      if (periods > spans[season]) {
        jumps[season] = meanChange(season, periods);
        spans[season] = periods;
      }
    }
  }

  /** The typical value at a time of the present slot or later; NaN if no past day has one. */
  double at(int season, long time) {
    long wanted = Math.floorDiv(time, slotMillis);
    long within = Math.floorMod(time, slotMillis);
    double offCentre =
        step >= slotMillis ? 0 : (within - within % step + step / 2.0) / slotMillis - 0.5;
    double centre = typical(season, wanted);
    double before = centre - typical(season, wanted - 1);
    double after = typical(season, wanted + 1) - centre;
    // The gentler slope follows a curve, and leaves a step sharp.
    double slope = before * after > 0 ? (Math.abs(before) < Math.abs(after) ? before : after) : 0;
    return centre + offCentre * slope;
  }

  /**
   * How far the season moved with the last {@link #moveTo}, only because its median now spans one
   * more period. On a trend that is a period's growth, and no change in the series.
   */
  double jump(int season) {
    return jumps[season];
  }

  void learn(double value) {
    sum += value;
    count++;
  }

  /** Adds {@code shift} to all that is older than a civil time. */
  void lift(long before, double shift) {
    for (long old = slot - means.length; old < Math.floorDiv(before, slotMillis); old++) {
      means[Math.floorMod(old, means.length)] += (float) shift;
    }
    for (int i = 0; i < around.length; i++) {
      around[i] += shift;
    }
  }

  private double typical(int season, long wanted) {
    if (wanted <= slot + 1) {
      return around[3 * season + (int) (Math.max(wanted, slot - 1) - slot + 1)];
    }
    return median(wanted, season, spans[season], Double.NaN);
  }

  /** The mean change over a whole period, if medians are to span this many periods. */
  private double meanChange(int season, int periods) {
    double change = 0;
    int known = 0;
    for (long wanted = slot; wanted < slot + period(season); wanted++) {
      double last = median(wanted, season, 1, Double.NaN);
      double one =
          median(wanted, season, periods, last) - median(wanted, season, spans[season], last);
      if (!Double.isNaN(one)) {
        change += one;
        known++;
      }
    }
    return change / Math.max(1, known);
  }

  private long period(int season) {
    return season == DAILY ? slotsPerDay : 7L * slotsPerDay;
  }

  private double median(long wanted, int season, int periods, double tieBreaker) {
    long period = period(season);
    long latest = wanted - period * (Math.max(0, wanted - slot) / period + 1);
    int found = 0;
    for (int back = 0; back < periods; back++) {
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
    spans[DAILY] = state.of(spans[DAILY]);
    spans[WEEKLY] = state.of(spans[WEEKLY]);
    firstSlot = state.of(firstSlot);
    slot = state.of(slot);
    sum = state.of(sum);
    count = state.of(count);
  }
}
