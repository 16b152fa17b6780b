package io.tallywatch.reader.file;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Takes one series' points in the order of a file's rows, and puts them in the order of time. */
final class Points {
  private static final int CHUNK_BITS = 12;
  private static final int CHUNK = 1 << CHUNK_BITS;

  private final Labels labels;

  // Chunks grow without copying, and are freed one by one while the series is filled.
  private long[][] times = {new long[2]};
  private double[][] values = {new double[2]};
  private int size;
  private @Nullable BitSet repeatedHours;

  Points(Labels labels) {
    this.labels = labels;
  }

  void add(long time, double value) {
    int chunk = size >> CHUNK_BITS;
    int index = size++ & (CHUNK - 1);
    if (chunk > 0 && index == 0) {
      if (chunk == times.length) {
        times = Arrays.copyOf(times, chunk * 2);
        values = Arrays.copyOf(values, chunk * 2);
      }
      times[chunk] = new long[CHUNK];
      values[chunk] = new double[CHUNK];
    } else if (index == times[chunk].length) {
      times[chunk] = Arrays.copyOf(times[chunk], index * 2);
      values[chunk] = Arrays.copyOf(values[chunk], index * 2);
    }
    times[chunk][index] = time;
    values[chunk][index] = value;
  }

  /** Marks the last point as the earlier reading of a local time that the clocks showed twice. */
  void markRepeatedHour() {
    if (repeatedHours == null) {
      repeatedHours = new BitSet();
    }
    repeatedHours.set(size - 1);
  }

  /** Hands over the points, oldest first; equal times keep their order. Call it once. */
  Series toSeries(ZoneId zone) {
    if (isNewestFirst()) {
      reverse();
    }
    if (repeatedHours != null) {
      settle(repeatedHours, zone);
    }
    sort(0, size, new long[0], new double[0]);
    Series series = new Series(labels);
    for (int i = 0; i < size; i++) {
      series.add(time(i), value(i));
      if ((i & (CHUNK - 1)) == CHUNK - 1 || i == size - 1) {
        times[i >> CHUNK_BITS] = new long[0];
        values[i >> CHUNK_BITS] = new double[0];
      }
    }
    return series;
  }

  private boolean isNewestFirst() {
    int balance = 0;
    for (int i = 1; i < size; i++) {
      balance += Long.compare(time(i), time(i - 1));
    }
    return balance < 0 && time(0) > time(size - 1);
  }

  private void reverse() {
    for (int low = 0, high = size - 1; low < high; low++, high--) {
      long time = time(low);
      double value = value(low);
      set(low, time(high), value(high));
      set(high, time, value);
    }
    if (repeatedHours != null) {
      BitSet mirrored = new BitSet();
      repeatedHours.stream().forEach(i -> mirrored.set(size - 1 - i));
      repeatedHours = mirrored;
    }
  }

  /** Within each repeated hour, the clock went back where the times step back, or else repeat. */
  private void settle(BitSet marked, ZoneId zone) {
    for (int from = marked.nextSetBit(0); from >= 0; ) {
      ZoneOffsetTransition change =
          zone.getRules().nextTransition(Instant.ofEpochMilli(time(from)));
      long changeTime = change.getInstant().toEpochMilli();
      int to = from + 1;
      int stepBack = -1;
      int repeat = -1;
      for (; marked.get(to) && time(to) < changeTime; to++) {
        if (stepBack < 0 && time(to) < time(to - 1)) {
          stepBack = to;
        } else if (repeat < 0 && time(to) == time(to - 1)) {
          repeat = to;
        }
      }
      for (int i = stepBack >= 0 ? stepBack : repeat; i >= 0 && i < to; i++) {
        set(i, time(i) - change.getDuration().toMillis(), value(i));
      }
      from = marked.nextSetBit(to);
    }
  }

  /** A merge sort, because the JDK has no stable sort for a pair of primitive arrays. */
  private void sort(int from, int to, long[] spareTimes, double[] spareValues) {
    int sorted = from + 1;
    while (sorted < to && time(sorted - 1) <= time(sorted)) {
      sorted++;
    }
    if (sorted >= to) {
      return;
    }
    int half = (to - from) / 2;
    long[] leftTimes = spareTimes.length < half ? new long[half] : spareTimes;
    double[] leftValues = spareValues.length < half ? new double[half] : spareValues;
    sort(from, from + half, leftTimes, leftValues);
    sort(from + half, to, leftTimes, leftValues);
    for (int i = 0; i < half; i++) {
      leftTimes[i] = time(from + i);
      leftValues[i] = value(from + i);
    }
    for (int left = 0, right = from + half, out = from; left < half; out++) {
      if (right < to && time(right) < leftTimes[left]) {
        set(out, time(right), value(right));
        right++;
      } else {
        set(out, leftTimes[left], leftValues[left]);
        left++;
      }
    }
  }

  private long time(int i) {
    return times[i >> CHUNK_BITS][i & (CHUNK - 1)];
  }

  private double value(int i) {
    return values[i >> CHUNK_BITS][i & (CHUNK - 1)];
  }

  private void set(int i, long time, double value) {
    times[i >> CHUNK_BITS][i & (CHUNK - 1)] = time;
    values[i >> CHUNK_BITS][i & (CHUNK - 1)] = value;
  }
}
