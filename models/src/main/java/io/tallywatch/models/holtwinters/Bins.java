package io.tallywatch.models.holtwinters;

import io.tallywatch.models.internal.calendar.ZoneOffsets;
import java.util.Arrays;

/** A fit window averaged into equal spans of time. Empty bins are left out, so gaps are free. */
final class Bins {
  private static final double MAX_SPAN = 1e9;

  /** In milliseconds. */
  final double width;

  /** The bins in a season; 1 if there is none. */
  final int period;

  /** Each bin's place in time: 0 for the last, and negative before it. */
  final int[] numbers;

  /** Each bin's place in the season, which shifts against its number when the clocks change. */
  final int[] slots;

  final double[] means;

  /** The time that bin 0 stands for. */
  final double origin;

  /** The zone's offset at bin 0. */
  final long offset;

  Bins(long[] times, double[] values, long spacing, double width, int period, ZoneOffsets zone) {
    this.width = width;
    this.period = period;
    long last = times[times.length - 1];
    if ((last - times[0]) / width > MAX_SPAN) {
      throw new IllegalArgumentException(
          "the fit window spans over a billion steps; raise frequency, or shorten fit_window");
    }
    offset = zone.at(last);
    // The last bin decides the forecast, so it is the one that must be full. Edges that fall
    // between points also keep jitter from moving a point to the next bin.
    double margin = Math.min((double) spacing, width) / 2;
    int[] allNumbers = new int[times.length];
    int[] allSlots = new int[times.length];
    double[] allMeans = new double[times.length];
    int bin = -1;
    int count = 0;
    double phases = 0;
    for (int i = 0; i < times.length; i++) {
      int number = (int) Math.ceil((times[i] - last - margin) / width);
      if (bin < 0 || number != allNumbers[bin]) {
        allNumbers[++bin] = number;
        long shift = Math.round((zone.at(times[i]) - offset) / width);
        allSlots[bin] = Math.floorMod(number + shift, period);
        count = 0;
      }
      allMeans[bin] += (values[i] - allMeans[bin]) / ++count;
      phases += times[i] - last - number * width;
    }
    numbers = Arrays.copyOf(allNumbers, bin + 1);
    slots = Arrays.copyOf(allSlots, bin + 1);
    means = Arrays.copyOf(allMeans, bin + 1);
    origin = last + phases / times.length;
  }

  int size() {
    return means.length;
  }
}
