package io.tallywatch.models.holtwinters;

import static io.tallywatch.models.holtwinters.Smoother.LEVEL;
import static io.tallywatch.models.holtwinters.Smoother.SEASON;
import static io.tallywatch.models.holtwinters.Smoother.TREND;

import io.tallywatch.models.internal.Linear;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** What a fit expects at any time: one-step fitted values in its window, forecasts after it. */
final class Curve {
  private final Term trend;
  private final Term season;
  private final double damping;
  private final double origin;
  private final double width;
  private final long offset;
  private final double[] state;
  private final int[] numbers;

  /** As distances from the final level, for which a float has digits enough. */
  private final float[] fitted;

  Curve(Bins bins, Form form, double damping, Smoother smoother) {
    trend = form.trend();
    season = form.season();
    this.damping = damping;
    origin = bins.origin;
    width = bins.width;
    offset = bins.offset;
    state = smoother.finalState();
    numbers = bins.numbers;
    fitted = new float[numbers.length];
    for (int i = 0; i < fitted.length; i++) {
      fitted[i] = (float) (smoother.fitted(i) - state[LEVEL]);
    }
    bridgeUnseenSlots(bins);
  }

  Curve(DataInput in) throws IOException {
    trend = Term.parse(in.readUTF());
    season = Term.parse(in.readUTF());
    damping = in.readDouble();
    origin = in.readDouble();
    width = in.readDouble();
    offset = in.readLong();
    state = new double[in.readInt()];
    for (int i = 0; i < state.length; i++) {
      state[i] = in.readDouble();
    }
    numbers = new int[in.readInt()];
    fitted = new float[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = in.readInt();
      fitted[i] = in.readFloat();
    }
  }

  void save(DataOutput out) throws IOException {
    out.writeUTF(trend.name());
    out.writeUTF(season.name());
    out.writeDouble(damping);
    out.writeDouble(origin);
    out.writeDouble(width);
    out.writeLong(offset);
    out.writeInt(state.length);
    for (double value : state) {
      out.writeDouble(value);
    }
    out.writeInt(numbers.length);
    for (int i = 0; i < numbers.length; i++) {
      out.writeInt(numbers[i]);
      out.writeFloat(fitted[i]);
    }
  }

  double at(long time, long zoneOffset) {
    double steps = (time - origin) / width;
    if (steps <= 0) {
      return state[LEVEL] + fittedAt(steps);
    }
    double base =
        trend.apply(state[LEVEL], trend.repeat(state[TREND], Smoother.reach(damping, steps)));
    double civil = steps + (zoneOffset - offset) / width;
    long slot = (long) Math.floor(civil);
    return season.apply(base, Linear.between(effect(slot), effect(slot + 1), civil - slot));
  }

  private double fittedAt(double steps) {
    int found = Arrays.binarySearch(numbers, (int) Math.ceil(steps));
    int after = found < 0 ? -found - 1 : found;
    if (after == 0) {
      return fitted[0];
    }
    double share = (steps - numbers[after - 1]) / (numbers[after] - numbers[after - 1]);
    return Linear.between(fitted[after - 1], fitted[after], share);
  }

  private double effect(long slot) {
    return state[SEASON + Math.floorMod(slot, state.length - SEASON)];
  }

  /** Slot 0 holds the last bin, so both ends of the walk have been seen. */
  private void bridgeUnseenSlots(Bins bins) {
    boolean[] seen = new boolean[bins.period];
    for (int slot : bins.slots) {
      seen[slot] = true;
    }
    int from = 0;
    for (int to = 1; to <= seen.length; to++) {
      if (seen[to % seen.length]) {
        for (int slot = from + 1; slot < to; slot++) {
          state[SEASON + slot] =
              Linear.between(effect(from), effect(to), (slot - from) / (double) (to - from));
        }
        from = to;
      }
    }
  }
}
