package io.tallywatch.engine;

import io.tallywatch.core.Series;
import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import org.jspecify.annotations.Nullable;

/** Takes one piece at a time through a series' detector, on any thread, and keeps how that went. */
final class Feed {
  /** Null if the model has failed. */
  @Nullable SeriesScorer scorer;

  @Nullable RuntimeException failure;
  int finite;

  private final SeriesModel model;
  private final Context context;
  private final Estimate estimate;

  Feed(SeriesModel model, Context context) {
    this.model = model;
    this.context = context;
    estimate = new Estimate(model);
  }

  /**
   * Fills the whole row, with no values from a failure on. With no {@code known}, starts afresh.
   */
  void score(@Nullable SeriesScorer known, Series piece, int first, int end, Emitter.Row row) {
    int i = first;
    int count = 0;
    try {
      SeriesScorer current = begin(known);
      for (; i < end; i++) {
        long time = piece.time(i);
        double value = piece.value(i);
        current.score(time, value, estimate);
        row.put(i - first, time, estimate);
        count += Double.isFinite(value) ? 1 : 0;
      }
    } catch (RuntimeException e) {
      fail(e);
      for (estimate.clear(); i < end; i++) {
        row.put(i - first, piece.time(i), estimate);
      }
    }
    finite = count;
  }

  void learn(@Nullable SeriesScorer known, Series piece, int first, int end) {
    int count = 0;
    try {
      SeriesScorer current = begin(known);
      for (int i = first; i < end; i++) {
        double value = piece.value(i);
        current.learn(piece.time(i), value);
        count += Double.isFinite(value) ? 1 : 0;
      }
    } catch (RuntimeException e) {
      fail(e);
    }
    finite = count;
  }

  private SeriesScorer begin(@Nullable SeriesScorer known) {
    failure = null;
    scorer = known != null ? known : new SeriesScorer(model, context);
    return scorer;
  }

  private void fail(RuntimeException cause) {
    scorer = null;
    failure = cause;
  }
}
