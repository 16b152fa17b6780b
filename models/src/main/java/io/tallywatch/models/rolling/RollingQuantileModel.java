package io.tallywatch.models.rolling;

import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.SeriesModel;

record RollingQuantileModel(
    double quantile, int windowSteps, double iqrThreshold, int warmupSamples)
    implements SeriesModel {
  @Override
  public Detector newDetector(Context context) {
    return new RollingQuantileDetector(this);
  }
}
