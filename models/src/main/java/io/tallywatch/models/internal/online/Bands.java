package io.tallywatch.models.internal.online;

import io.tallywatch.models.Estimate;

/** Sets bands whose edges stay finite, because writers drop what is not. */
public final class Bands {
  private Bands() {}

  public static void around(double yhat, double halfWidth, Estimate estimate) {
    between(yhat, yhat - halfWidth, yhat + halfWidth, estimate);
  }

  public static void between(double yhat, double lower, double upper, Estimate estimate) {
    estimate.setBand(
        yhat,
        lower < -Double.MAX_VALUE ? -Double.MAX_VALUE : lower,
        upper > Double.MAX_VALUE ? Double.MAX_VALUE : upper);
  }

  /** The nearest number that is not infinite. */
  public static double finite(double value) {
    return Math.max(-Double.MAX_VALUE, Math.min(value, Double.MAX_VALUE));
  }
}
