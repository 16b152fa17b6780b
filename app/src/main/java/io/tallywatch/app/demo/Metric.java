package io.tallywatch.app.demo;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.TimeRange;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;

/** A generated series. Its value depends on the time alone, and is NaN while it has no sample. */
record Metric(Labels labels, LongToDoubleFunction value) {
  static final long MINUTE = 60_000;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  /** Random numbers that depend on these three alone. */
  static SplittableRandom dice(long seed, Object subject, long index) {
    return new SplittableRandom((seed * 31 + subject.hashCode()) * 0x9E37_79B9_7F4A_7C15L + index);
  }

  /** From -1 at 03:00 to 1 at 15:00, and a little lower at weekends. */
  static double busyness(long time) {
    double daily = -StrictMath.cos(2 * Math.PI * ((time - 3 * HOUR) % DAY) / DAY);
    return isWeekend(time) ? daily - 0.15 : daily;
  }

  static boolean isWeekend(long time) {
    return (time / DAY + 3) % 7 >= 5;
  }

  Series over(TimeRange range, long step) {
    Series series = new Series(labels);
    TimeRange steps = range.alignedTo(step);
    for (long time = steps.from(); time <= steps.to(); time += step) {
      double sample = value.applyAsDouble(time);
      if (!Double.isNaN(sample)) {
        series.add(time, sample);
      }
    }
    return series;
  }
}
