package io.tallywatch.models.auto;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.Reason;

/** How one candidate did on the points that it had not been fitted on. */
final class Tally {
  private long judged;
  private long flagged;
  private long banded;
  private double misfit;

  /** Counts a finished score, unless no choice of keys could have changed it. */
  void countScore(Estimate estimate) {
    if (isJudged(estimate)) {
      judged++;
      flagged += estimate.score() > 1 ? 1 : 0;
    }
  }

  /** Counts a finished band, in units of {@code spread} so that channels weigh alike. */
  void countBand(Estimate estimate, double spread) {
    double size =
        Math.abs(estimate.y() - estimate.yhat()) + (estimate.upper() - estimate.lower()) / 2;
    if (isJudged(estimate) && !Double.isNaN(size)) {
      banded++;
      misfit += size / spread;
    }
  }

  private static boolean isJudged(Estimate estimate) {
    return estimate.warmupLeft() == 0
        && estimate.reason() != Reason.NO_VALUE
        && estimate.reason() != Reason.OUTSIDE_DATA_RANGE;
  }

  boolean isEmpty() {
    return judged == 0;
  }

  double flaggedShare() {
    return (double) flagged / judged;
  }

  /** The mean error plus half the band; with no band, what is left unused of the allowed share. */
  double loss(double allowedShare) {
    return banded > 0 ? misfit / banded : Math.abs(allowedShare - flaggedShare());
  }
}
