package io.tallywatch.models.auto;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.GroupModel;
import java.util.List;

final class TunedGroupDetector extends Tuned<GroupDetector> implements GroupDetector {
  TunedGroupDetector(Tuner tuner, List<Context> channels) {
    super(tuner, channels, model -> ((GroupModel) model).newDetector(channels));
  }

  @Override
  public void learn(long time, double[] values) {
    window.add(time, values);
  }

  @Override
  void teach() {
    window.teach(detector, 0, window.size());
  }

  @Override
  public void score(long time, double[] values, Estimate[] channels, Estimate joint) {
    detector.score(time, values, channels, joint);
  }
}
