package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Reason;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** What a {@link Replay} found for one series: a row per point, oldest first. */
public final class ScoredSeries {
  private static final Reason[] REASONS = Reason.values();

  /** Each row is its time, reason and warm-up count, then the estimate's columns. */
  private static final int HEAD = 3;

  private final Labels labels;
  private final Duration step;
  private final List<String> outputs;
  private final int width;
  private double[] rows;
  private int size;

  ScoredSeries(Labels labels, Duration step, List<String> outputs, int expectedSize) {
    this.labels = labels;
    this.step = step;
    this.outputs = outputs;
    width = HEAD + outputs.size();
    rows = new double[Math.max(1, expectedSize) * width];
  }

  void add(long time, Estimate estimate) {
    int at = size++ * width;
    if (at == rows.length) {
      rows = Arrays.copyOf(rows, at * 2);
    }
    rows[at] = (double) time;
    rows[at + 1] = Arrays.binarySearch(REASONS, estimate.reason());
    rows[at + 2] = (double) estimate.warmupLeft();
    for (int column = 0; column < outputs.size(); column++) {
      rows[at + HEAD + column] = estimate.column(column);
    }
  }

  /** The input's labels; for a joint score, those that its channels share. */
  public Labels labels() {
    return labels;
  }

  /** The step that the model was told. */
  public Duration step() {
    return step;
  }

  public int size() {
    return size;
  }

  public Score get(int row) {
    int at = Objects.checkIndex(row, size) * width;
    return new Score(
        (long) rows[at],
        value(1, row),
        value(2, row),
        value(3, row),
        value(4, row),
        value(0, row),
        REASONS[(int) rows[at + 1]],
        (long) rows[at + 2]);
  }

  /** The names for {@link #value}: the score, y and the band, then forecasts and extras. */
  public List<String> outputs() {
    return outputs;
  }

  public double value(int output, int row) {
    return rows[
        Objects.checkIndex(row, size) * width + HEAD + Objects.checkIndex(output, outputs.size())];
  }
}
