package io.tallywatch.models.holtwinters;

import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.internal.Shortfalls;

/**
 * The keys of {@code holtwinters}.
 *
 * @param frequency the length of a bin in milliseconds, or 0 to follow the data
 * @param season the length of a season in milliseconds
 * @param periods the bins in a season, or 0 to follow {@code season}
 * @param estimated whether the initial states are fitted too
 */
record HoltWintersModel(
    double threshold,
    long frequency,
    long season,
    int periods,
    Form form,
    boolean estimated,
    Shortfalls shortfalls)
    implements SeriesModel {
  @Override
  public Lifecycle lifecycle() {
    return Lifecycle.OFFLINE;
  }

  @Override
  public Detector newDetector(Context context) {
    return new HoltWintersDetector(this, context);
  }
}
