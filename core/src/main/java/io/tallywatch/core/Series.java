package io.tallywatch.core;

import java.util.Arrays;
import java.util.Objects;

/**
 * One series' points, oldest first, in primitive arrays that can be filled again and again.
 *
 * <pre>{@code
 * Series series = new Series(Labels.of("job", "node"));
 * series.add(1_700_000_000_000L, 0.25);
 * }</pre>
 *
 * <p>Not thread-safe.
 */
public final class Series {
  private Labels labels;
  private long[] times = new long[8];
  private double[] values = new double[8];
  private int size;

  public Series(Labels labels) {
    this.labels = labels;
  }

  /** Drops the points and takes a new identity, keeping the arrays. */
  public void reset(Labels labels) {
    this.labels = labels;
    size = 0;
  }

  /**
   * Appends a point. The value may be NaN or infinite, and the time may repeat.
   *
   * @throws IllegalArgumentException if the time is before the last one
   */
  public void add(long time, double value) {
    if (size > 0 && time < times[size - 1]) {
      throw new IllegalArgumentException(
          "points of %s must come oldest first, but %d follows %d"
              .formatted(labels, time, times[size - 1]));
    }
    if (size == times.length) {
      times = Arrays.copyOf(times, size * 2);
      values = Arrays.copyOf(values, size * 2);
    }
    times[size] = time;
    values[size++] = value;
  }

  public Labels labels() {
    return labels;
  }

  public int size() {
    return size;
  }

  public long time(int index) {
    return times[Objects.checkIndex(index, size)];
  }

  public double value(int index) {
    return values[Objects.checkIndex(index, size)];
  }

  /** The index of the first point later than {@code time}, or the size if there is none. */
  public int indexAfter(long time) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (times[middle] <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
