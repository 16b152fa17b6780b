package io.tallywatch.models;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * One point's outputs: a detector sets what it expected, and the {@link Policy} turns that into a
 * score. Reused from point to point, so nothing may keep it. What is not set stays NaN.
 *
 * <pre>{@code
 * estimate.setBand(mean, mean - 3 * deviation, mean + 3 * deviation);
 * }</pre>
 */
public final class Estimate {
  static final int SCORE = 0;
  static final int Y = 1;

  /** Where the bands begin: the present one, then each forecast, as yhat, lower and upper. */
  static final int BANDS = 2;

  final double[] columns;
  final int bandsEnd;
  Reason reason = Reason.NORMAL;
  long warmupLeft;

  public Estimate(Model model) {
    bandsEnd = BANDS + 3 * (1 + model.forecasts().size());
    columns = new double[bandsEnd + model.extras().size()];
    clear();
  }

  /** The output name of each {@link #column}. */
  public static List<String> columnNames(Model model) {
    List<String> band = List.of("yhat", "yhat_lower", "yhat_upper");
    List<String> names = new ArrayList<>(List.of("anomaly_score", "y"));
    names.addAll(band);
    for (String horizon : model.forecasts()) {
      band.forEach(name -> names.add(name + "_" + horizon));
    }
    names.addAll(model.extras());
    return List.copyOf(names);
  }

  /** Forgets the last point. */
  public void clear() {
    Arrays.fill(columns, Double.NaN);
    reason = Reason.NORMAL;
    warmupLeft = 0;
  }

  /** Becomes a copy of another estimate of the same model. */
  public void setAll(Estimate other) {
    System.arraycopy(other.columns, 0, columns, 0, columns.length);
    reason = other.reason;
    warmupLeft = other.warmupLeft;
  }

  /** Sets the expected value and the bounds at which the score reaches 1. */
  public void setBand(double yhat, double lower, double upper) {
    columns[BANDS] = yhat;
    columns[BANDS + 1] = lower;
    columns[BANDS + 2] = upper;
  }

  /** Sets the band expected at horizon number {@code index} of {@link Model#forecasts}. */
  public void setForecast(int index, double yhat, double lower, double upper) {
    int at = BANDS + 3 + Objects.checkIndex(3 * index, bandsEnd - BANDS - 3);
    columns[at] = yhat;
    columns[at + 1] = lower;
    columns[at + 2] = upper;
  }

  /** Sets output number {@code index} of {@link Model#extras}. */
  public void setExtra(int index, double value) {
    columns[bandsEnd + Objects.checkIndex(index, columns.length - bandsEnd)] = value;
  }

  /** Gives a score of the detector's own, to use in place of the distance over the band. */
  public void setScore(double score) {
    columns[SCORE] = score;
  }

  /** Names the cause to report if this point turns out anomalous. */
  public void setReason(Reason reason) {
    this.reason = reason;
  }

  /** Makes the score 0, because the detector needs about this many more points. */
  public void setWarmingUp(long pointsLeft) {
    warmupLeft = Math.max(warmupLeft, pointsLeft);
  }

  public double score() {
    return columns[SCORE];
  }

  public double y() {
    return columns[Y];
  }

  public double yhat() {
    return columns[BANDS];
  }

  public double lower() {
    return columns[BANDS + 1];
  }

  public double upper() {
    return columns[BANDS + 2];
  }

  /** An output by its position in {@link #columnNames}. */
  public double column(int index) {
    return columns[index];
  }

  public Reason reason() {
    return reason;
  }

  /** How many points warm-up still takes, this one included; 0 once it is over. */
  public long warmupLeft() {
    return warmupLeft;
  }
}
