package io.tallywatch.models.quantile;

import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.internal.online.OnlineSettings;

record QuantileModel(
    double lower,
    double middle,
    double upper,
    double iqrThreshold,
    Season season,
    double smoothing,
    boolean transform,
    int compression,
    OnlineSettings online)
    implements SeriesModel {
  @Override
  public int warmupSamples() {
    return online.warmupSamples();
  }

  @Override
  public Detector newDetector(Context context) {
    return new QuantileDetector(this, context.zone());
  }
}
