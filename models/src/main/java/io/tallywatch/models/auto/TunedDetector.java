package io.tallywatch.models.auto;

import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.SeriesModel;
import java.util.List;

final class TunedDetector extends Tuned<Detector> implements Detector {
  TunedDetector(Tuner tuner, Context context) {
    super(tuner, List.of(context), model -> ((SeriesModel) model).newDetector(context));
  }

  @Override
  public void learn(long time, double value) {
    window.add(time, value);
  }

  @Override
  void teach() {
    window.teach(detector, 0, window.size());
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    detector.score(time, value, estimate);
  }
}
