package io.tallywatch.models.envelope;

/** The values of {@code score_aggregation}. */
enum Aggregation {
  L2,
  MAX,
  MEAN;

  /** Combines the first {@code count} scores, none of which is negative. */
  double of(double[] scores, int count) {
    double max = 0;
    for (int i = 0; i < count; i++) {
      max = Math.max(max, scores[i]);
    }
    if (this == MAX || max == 0) {
      return max;
    }
    // As shares of the largest, because a score's square can overflow.
    double sum = 0;
    for (int i = 0; i < count; i++) {
      double share = scores[i] / max;
      sum += this == L2 ? share * share : share;
    }
    return max * (this == L2 ? Math.sqrt(sum / count) : sum / count);
  }
}
