package io.tallywatch.engine;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.Reason;

/**
 * The verdict on one point. Numbers that the model did not give are NaN.
 *
 * @param time Unix milliseconds
 * @param score {@code anomaly_score}: above 1 is anomalous
 * @param warmupLeft how many points warm-up still takes, this one included; 0 once it is over
 */
public record Score(
    long time,
    double y,
    double yhat,
    double lower,
    double upper,
    double score,
    Reason reason,
    long warmupLeft) {
  static Score of(long time, Estimate estimate) {
    return new Score(
        time,
        estimate.y(),
        estimate.yhat(),
        estimate.lower(),
        estimate.upper(),
        estimate.score(),
        estimate.reason(),
        estimate.warmupLeft());
  }

  public boolean isAnomalous() {
    return score > 1;
  }
}
