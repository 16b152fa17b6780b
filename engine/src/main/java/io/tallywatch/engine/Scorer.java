package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Model;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Scores points that a program pushes in, with the same numbers that an {@link Engine} gives.
 *
 * <pre>{@code
 * Scorer scorer = new Scorer(model, Context.of(Duration.ofMinutes(1)));
 * Score score = scorer.push(Labels.of("queue", "orders"), Instant.now(), 42);
 * }</pre>
 *
 * <p>Thread-safe: different series are scored in parallel. It owns no thread and needs no closing.
 */
public final class Scorer {
  private final SeriesModel model;
  private final Context context;
  private final Map<Labels, Instance> instances = new ConcurrentHashMap<>();

  /** Takes a model that learns as it goes, one series at a time. */
  public Scorer(Model model, Context context) {
    if (!(model instanceof SeriesModel single) || model.lifecycle().needsFit()) {
      throw new IllegalArgumentException(
          "only online models of one series take pushed points; use Replay or an Engine");
    }
    this.model = single;
    this.context = context;
  }

  /**
   * Scores a point from its series' past, then learns it.
   *
   * @throws IllegalArgumentException if the series has had a later point
   */
  public Score push(Labels series, Instant time, double value) {
    return instances.computeIfAbsent(series, Instance::new).push(time.toEpochMilli(), value);
  }

  /** Frees what is known of a series. */
  public void forget(Labels series) {
    instances.remove(series);
  }

  private final class Instance {
    private final Labels labels;
    private final SeriesScorer scorer = new SeriesScorer(model, context);
    private long last = Long.MIN_VALUE;

    Instance(Labels labels) {
      this.labels = labels;
    }

    synchronized Score push(long time, double value) {
      if (time < last) {
        throw new IllegalArgumentException(
            "points of %s must come oldest first, but %s follows %s"
                .formatted(labels, Instant.ofEpochMilli(time), Instant.ofEpochMilli(last)));
      }
      last = time;
      Estimate estimate = new Estimate(model);
      scorer.score(time, value, estimate);
      return Score.of(time, estimate);
    }
  }
}
