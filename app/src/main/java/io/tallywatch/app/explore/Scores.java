package io.tallywatch.app.explore;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Sink;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Takes a backtest's output, and thins all its series alike to stay within a budget of points. */
public final class Scores implements Sink {
  private static final List<String> GENERATED =
      List.of("for", "model_alias", "scheduler_alias", "preset");

  private final Map<Labels, Thinned> series = new LinkedHashMap<>();
  private final Duration step;
  private final double threshold;
  private final long budget;
  private final Predicate<Labels> wanted;
  private long stretch;
  private long kept;
  private long points;

  Scores(Duration step, double threshold, long budget, Predicate<Labels> wanted) {
    this.wanted = wanted;
    this.step = step;
    this.threshold = threshold;
    this.budget = budget;
    stretch = step.toMillis();
  }

  @Override
  public synchronized void write(Batch batch) {
    double[] outputs = new double[Thinned.OUTPUTS.size()];
    for (Batch.Entry entry : batch) {
      if (!wanted.test(entry.labels())) {
        continue;
      }
      Thinned one =
          series.computeIfAbsent(entry.labels(), labels -> new Thinned(own(labels), threshold));
      int[] columns = Thinned.OUTPUTS.stream().mapToInt(entry.names()::indexOf).toArray();
      for (int point = 0; point < entry.size(); point++) {
        for (int output = 0; output < columns.length; output++) {
          outputs[output] = columns[output] < 0 ? Double.NaN : entry.value(columns[output], point);
        }
        one.add(entry.time(point), outputs);
      }
      points += entry.size();
      kept += entry.size();
      if (kept > budget) {
        thin();
      }
    }
  }

  private static Labels own(Labels labels) {
    Labels own = labels;
    for (String name : GENERATED) {
      own = own.without(name);
    }
    return own;
  }

  /** Leaves room, or each further batch would start it again. */
  private void thin() {
    while (true) {
      series.values().forEach(one -> one.thin(stretch));
      kept = series.values().stream().mapToLong(Thinned::size).sum();
      if (kept <= Math.max(budget * 3 / 4, 6L * series.size())) {
        return;
      }
      stretch *= 2;
    }
  }

  /** Thins the latest points as the others were. */
  synchronized Scores finish() {
    series.values().forEach(one -> one.thin(stretch));
    return this;
  }

  public synchronized List<Thinned> series() {
    return List.copyOf(series.values());
  }

  /** How many were scored. */
  public synchronized long points() {
    return points;
  }

  public double threshold() {
    return threshold;
  }

  public Duration step() {
    return step;
  }

  /** Points that lie further apart than twice this have a gap between them. */
  public synchronized Duration stretch() {
    return Duration.ofMillis(stretch);
  }
}
