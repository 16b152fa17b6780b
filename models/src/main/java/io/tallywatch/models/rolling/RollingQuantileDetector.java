package io.tallywatch.models.rolling;

import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

final class RollingQuantileDetector implements Detector {
  private final RollingQuantileModel model;
  private final SortedWindow window;

  RollingQuantileDetector(RollingQuantileModel model) {
    this.model = model;
    window = new SortedWindow(model.windowSteps());
  }

  @Override
  public void learn(long time, double value) {
    window.add(value);
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    if (!window.isEmpty()) {
      double margin =
          model.iqrThreshold() == 0
              ? 0
              : model.iqrThreshold() * (window.quantile(0.75) / 2 - window.quantile(0.25) / 2);
      Bands.between(
          window.quantile(0.5),
          window.quantile(1 - model.quantile()) - margin,
          window.quantile(model.quantile()) + margin,
          estimate);
    }
    learn(time, value);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    window.save(out);
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    window.restore(in);
  }
}
