package io.tallywatch.models.mad;

import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.internal.Digest;
import io.tallywatch.models.internal.MedianTracker;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Takes both median and MAD from one digest, so the MAD is always about the present median. */
final class MadDetector implements Detector {
  private final MadModel model;
  private final Digest digest;
  private final MedianTracker tracker;

  MadDetector(MadModel model) {
    this.model = model;
    digest = new Digest(model.compression());
    tracker = new MedianTracker(digest);
  }

  @Override
  public void learn(long time, double value) {
    digest.reweigh(model.online().decay());
    digest.add(value);
  }

  @Override
  public void fit() {
    digest.reweigh(model.online().historyStrength());
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    if (!digest.isEmpty()) {
      double median = tracker.median();
      Bands.around(median, model.threshold() * tracker.medianDistance(median), estimate);
    }
    learn(time, value);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    digest.save(out);
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    digest.restore(in);
  }
}
