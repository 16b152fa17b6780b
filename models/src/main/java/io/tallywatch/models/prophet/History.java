package io.tallywatch.models.prophet;

import java.util.Arrays;

/** The points of a fit window, in order of time. */
final class History {
  private long[] times = new long[0];
  private double[] values = new double[0];
  private int size;

  void add(long time, double value) {
    if (size == times.length) {
      times = Arrays.copyOf(times, Math.max(256, 2 * size));
      values = Arrays.copyOf(values, times.length);
    }
    times[size] = time;
    values[size++] = value;
  }

  int size() {
    return size;
  }

  long time(int index) {
    return times[index];
  }

  double value(int index) {
    return values[index];
  }

  long span() {
    return times[size - 1] - times[0];
  }

  long shortestGap() {
    long shortest = Long.MAX_VALUE;
    for (int i = 1; i < size; i++) {
      if (times[i] > times[i - 1]) {
        shortest = Math.min(shortest, times[i] - times[i - 1]);
      }
    }
    return shortest;
  }

  /** Exact for a constant series. Needs values that {@link #normalize} has bounded. */
  double mean(int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) {
      sum += values[i] - values[from];
    }
    return values[from] + sum / (to - from);
  }

  /** Divides the values by the largest magnitude, the unit of all priors, and returns that. */
  double normalize() {
    double largest = 0;
    for (int i = 0; i < size; i++) {
      largest = Math.max(largest, Math.abs(values[i]));
    }
    double scale = largest > 0 ? largest : 1;
    for (int i = 0; i < size; i++) {
      values[i] /= scale;
    }
    return scale;
  }

  /** One point per window, at the mean time of its members so that no season shifts in phase. */
  History compressed(Compression compression) {
    History result = new History();
    int from = 0;
    while (from < size) {
      long end = times[from] - Math.floorMod(times[from], compression.window());
      end += compression.window();
      int to = from;
      double offsets = 0;
      while (to < size && times[to] < end) {
        offsets += (double) (times[to++] - times[from]);
      }
      result.add(
          times[from] + Math.round(offsets / (to - from)),
          compression.method() == Compression.Method.MEAN ? mean(from, to) : median(from, to));
      from = to;
    }
    return result;
  }

  private double median(int from, int to) {
    double[] sorted = Arrays.copyOfRange(values, from, to);
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
