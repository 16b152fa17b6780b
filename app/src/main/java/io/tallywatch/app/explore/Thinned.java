package io.tallywatch.app.explore;

import io.tallywatch.core.Labels;
import java.util.Arrays;
import java.util.List;

/**
 * One scored series in bounded memory. Thinning keeps, of each stretch of time, the lowest value,
 * the highest and the highest score, so no spike is lost. Scores are counted before it.
 */
public final class Thinned {
  /** In the order of {@link #value}'s columns. */
  public static final List<String> OUTPUTS =
      List.of("y", "yhat", "yhat_lower", "yhat_upper", "anomaly_score");

  /** Scores are counted above each tenth up to this. */
  public static final int HIGHEST_THRESHOLD = 10;

  private static final int WIDTH = 1 + OUTPUTS.size();
  private static final int Y = 1;
  private static final int SCORE = 5;

  private final Labels labels;
  private final double ownThreshold;
  private final int[] tenths = new int[10 * HIGHEST_THRESHOLD + 2];
  private int overOwn;
  private double peak;
  private double[] rows = new double[0];
  private int size;
  private long stretch;

  Thinned(Labels labels, double ownThreshold) {
    this.labels = labels;
    this.ownThreshold = ownThreshold;
  }

  /** Takes a point later than the last; {@code outputs} are as {@link #OUTPUTS} names them. */
  void add(long time, double[] outputs) {
    if ((size + 1) * WIDTH > rows.length) {
      rows = Arrays.copyOf(rows, (size + size / 2 + 8) * WIDTH);
    }
    rows[size * WIDTH] = (double) time;
    System.arraycopy(outputs, 0, rows, size++ * WIDTH + 1, outputs.length);
    double score = outputs[SCORE - 1];
    if (score > 0) {
      int tenth = (int) Math.min(tenths.length - 1, Math.ceil(score * 10));
      tenths[(tenth - 1) / 10.0 >= score ? tenth - 1 : tenth]++;
      overOwn += score > ownThreshold ? 1 : 0;
      peak = Math.max(peak, score);
    }
  }

  /** Leaves at most three points in each stretch of so many milliseconds. */
  void thin(long stretch) {
    int kept = 0;
    for (int first = 0, end; first < size; first = end) {
      int low = first;
      int high = first;
      int top = first;
      for (end = first;
          end < size && Math.floorDiv(time(end), stretch) == Math.floorDiv(time(first), stretch);
          end++) {
        boolean none = !Double.isFinite(cell(low, Y));
        low = none || cell(end, Y) < cell(low, Y) ? end : low;
        high = none || cell(end, Y) > cell(high, Y) ? end : high;
        top = Double.isNaN(cell(top, SCORE)) || cell(end, SCORE) > cell(top, SCORE) ? end : top;
      }
      for (int row = first; row < end; row++) {
        if (row == low || row == high || row == top) {
          System.arraycopy(rows, row * WIDTH, rows, kept++ * WIDTH, WIDTH);
        }
      }
    }
    size = kept;
    this.stretch = stretch;
    rows = Arrays.copyOf(rows, size * WIDTH);
  }

  /** A copy with at most {@code points} points, which must be 9 or more. */
  public Thinned upTo(int points) {
    Thinned copy = new Thinned(labels, ownThreshold);
    copy.rows = rows.clone();
    copy.size = size;
    if (size > points) {
      copy.thin((time(size - 1) - time(0)) / (points / 3 - 1) + 1);
    }
    return copy;
  }

  private double cell(int row, int column) {
    return rows[row * WIDTH + column];
  }

  public Labels labels() {
    return labels;
  }

  public int size() {
    return size;
  }

  public long time(int row) {
    return (long) cell(row, 0);
  }

  public double value(int output, int row) {
    return cell(row, 1 + output);
  }

  /** The milliseconds that it was last thinned to; 0 if it never was. */
  public long stretch() {
    return stretch;
  }

  public double peak() {
    return peak;
  }

  /** How many of all points scored above the task's own threshold, or above a tenth. */
  public int anomalies(double threshold) {
    return threshold == ownThreshold
        ? overOwn
        : Arrays.stream(tenths, (int) Math.round(threshold * 10) + 1, tenths.length).sum();
  }
}
