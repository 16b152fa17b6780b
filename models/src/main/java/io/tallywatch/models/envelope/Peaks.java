package io.tallywatch.models.envelope;

import io.tallywatch.models.internal.Vectors;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Narrow peaks that recur in a cycle. A slot expects the median of its last three visits, so a peak
 * of any height is known once it has come twice, and one that came once is never expected.
 */
final class Peaks {
  private static final int VISITS = 3;

  /** A visit whose mean is within this many deviations counts as no peak. */
  private static final double NOISE = 2;

  /** A shift that is undone within this part of the cycle may have been a peak. */
  private static final int CYCLE_PER_PEAK = 6;

  private final long cycle;
  private final long width;
  private final double[] heights;
  private long visit;
  private double sum;
  private int count;
  private double shifted;
  private long shiftedUntil = Long.MIN_VALUE;

  private Peaks(long cycle, long width) {
    this.cycle = cycle;
    this.width = width;
    heights = new double[VISITS * (int) ((cycle + width - 1) / width)];
  }

  static Peaks[] of(Set<Seasonality> wanted, long step) {
    List<Peaks> all = new ArrayList<>();
    if (wanted.contains(Seasonality.HOD_SPIKY)) {
      all.add(new Peaks(Calendar.DAY, Math.max(step, Calendar.HOUR / 12)));
    }
    if (wanted.contains(Seasonality.DOW_SPIKY)) {
      all.add(new Peaks(Calendar.WEEK, Math.max(step, Calendar.HOUR)));
    }
    return all.toArray(Peaks[]::new);
  }

  long bytes() {
    return 80 + (long) Double.BYTES * heights.length;
  }

  double at(long civil) {
    int slot = slot(civil);
    double low = Math.min(heights[slot], heights[slot + 1]);
    double high = Math.max(heights[slot], heights[slot + 1]);
    return Math.max(low, Math.min(high, heights[slot + 2]));
  }

  /** Learns from the error of an expectation that included this peak. */
  void learn(long civil, double error, double deviation) {
    double height = error + at(civil) + (civil < shiftedUntil ? shifted : 0);
    long start = civil - Math.floorMod(civil, cycle) % width;
    if (start != visit && count > 0) {
      int slot = slot(visit);
      double mean = sum / count;
      System.arraycopy(heights, slot, heights, slot + 1, VISITS - 1);
      heights[slot] = Math.abs(mean) > NOISE * deviation ? mean : 0;
      sum = 0;
      count = 0;
    }
    visit = start;
    sum += height;
    count++;
  }

  /** Notes a jump of the level, which would otherwise hide the rest of a long peak. */
  void levelShifted(long civil, double jump) {
    if (civil >= shiftedUntil) {
      shifted = 0;
      shiftedUntil = civil + cycle / CYCLE_PER_PEAK;
    }
    shifted += jump;
  }

  void save(DataOutput out) throws IOException {
    Vectors.save(heights, out);
    out.writeLong(visit);
    out.writeDouble(sum);
    out.writeInt(count);
    out.writeDouble(shifted);
    out.writeLong(shiftedUntil);
  }

  void restore(DataInput in) throws IOException {
    Vectors.restore(heights, in);
    visit = in.readLong();
    sum = in.readDouble();
    count = in.readInt();
    shifted = in.readDouble();
    shiftedUntil = in.readLong();
  }

  private int slot(long civil) {
    return VISITS * (int) (Math.floorMod(civil, cycle) / width);
  }
}
