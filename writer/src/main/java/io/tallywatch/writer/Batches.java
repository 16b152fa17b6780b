package io.tallywatch.writer;

import io.tallywatch.core.Batch;
import io.tallywatch.core.TimeRange;

/** Questions that several sinks ask of a batch. */
final class Batches {
  private Batches() {}

  static boolean hasFiniteValue(Batch batch) {
    for (Batch.Entry entry : batch) {
      for (int output = 0; output < entry.names().size(); output++) {
        if (lastFinite(entry, output) >= 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** The output's last point with a finite value, or -1. */
  static int lastFinite(Batch.Entry entry, int output) {
    int point = entry.size() - 1;
    while (point >= 0 && !Double.isFinite(entry.value(output, point))) {
      point--;
    }
    return point;
  }

  /** The number of finite values at times in {@code range}. */
  static long count(Batch batch, TimeRange range) {
    long finite = 0;
    for (Batch.Entry entry : batch) {
      for (int output = 0; output < entry.names().size(); output++) {
        for (int point = 0; point < entry.size(); point++) {
          if (range.contains(entry.time(point)) && Double.isFinite(entry.value(output, point))) {
            finite++;
          }
        }
      }
    }
    return finite;
  }

  /** From the oldest time to the newest. */
  static TimeRange span(Batch batch) {
    long oldest = Long.MAX_VALUE;
    long newest = Long.MIN_VALUE;
    for (Batch.Entry entry : batch) {
      if (entry.size() > 0) {
        oldest = Math.min(oldest, entry.time(0));
        newest = Math.max(newest, entry.time(entry.size() - 1));
      }
    }
    return new TimeRange(oldest, newest);
  }
}
