package io.tallywatch.models.auto;

import io.tallywatch.models.Detector;
import io.tallywatch.models.GroupDetector;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** A fit window kept for replay: a row of one value or more for each time. */
final class Window {
  private long[] times = new long[16];
  private int[] starts = new int[17];
  private double[] values = new double[16];
  private int size;
  private int widest;

  void add(long time, double value) {
    int at = open(time, 1);
    values[at] = value;
  }

  void add(long time, double[] row) {
    int at = open(time, row.length);
    System.arraycopy(row, 0, values, at, row.length);
  }

  private int open(long time, int width) {
    if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
      starts = Arrays.copyOf(starts, 2 * size + 1);
    }
    int start = starts[size];
    if (start + width > values.length) {
      values = Arrays.copyOf(values, 2 * (start + width));
    }
    times[size++] = time;
    starts[size] = start + width;
    widest = Math.max(widest, width);
    return start;
  }

  int size() {
    return size;
  }

  long time(int row) {
    return times[row];
  }

  /** The row's first value, which for a lone series is its only one. */
  double value(int row) {
    return values[starts[row]];
  }

  /** The row's values, in {@code reused} if that has the right length. */
  double[] row(int row, double[] reused) {
    int width = starts[row + 1] - starts[row];
    double[] filled = reused.length == width ? reused : new double[width];
    System.arraycopy(values, starts[row], filled, 0, width);
    return filled;
  }

  int valuesBetween(int from, int to) {
    return starts[to] - starts[from];
  }

  /** Each channel's mean distance from its mean, or 1 if it never moves. */
  double[] spreads() {
    double[] spreads = new double[widest];
    for (int channel = 0; channel < widest; channel++) {
      double spread = meanOf(channel, distanceFrom(meanOf(channel, value -> value)));
      spreads[channel] = spread > 0 ? spread : 1;
    }
    return spreads;
  }

  private static DoubleUnaryOperator distanceFrom(double centre) {
    return value -> Math.abs(value - centre);
  }

  private double meanOf(int channel, DoubleUnaryOperator measure) {
    double mean = 0;
    int count = 0;
    for (int row = 0; row < size; row++) {
      int at = starts[row] + channel;
      if (at < starts[row + 1] && !Double.isNaN(values[at])) {
        mean += (measure.applyAsDouble(values[at]) - mean) / ++count;
      }
    }
    return mean;
  }

  /** Fits a detector on rows {@code from} to before {@code to}. */
  void teach(Detector detector, int from, int to) {
    for (int i = from; i < to; i++) {
      detector.learn(times[i], value(i));
    }
    detector.fit();
  }

  void teach(GroupDetector detector, int from, int to) {
    double[] row = new double[widest];
    for (int i = from; i < to; i++) {
      row = row(i, row);
      detector.learn(times[i], row);
    }
    detector.fit();
  }
}
