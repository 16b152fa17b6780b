package io.tallywatch.models.prophet;

import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Holds the fit window until the fit, and from then on only the curve. */
final class ProphetDetector implements Detector {
  private final ProphetModel model;
  private final ZoneId zone;
  private History history = new History();
  private @Nullable Curve curve;

  ProphetDetector(ProphetModel model, ZoneId zone) {
    this.model = model;
    this.zone = zone;
  }

  @Override
  public void learn(long time, double value) {
    history.add(time, value);
  }

  @Override
  public void fit() {
    if (history.size() > 0) {
      curve = Curve.fit(model, zone, history);
      history = new History();
    }
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    if (curve != null) {
      curve.describe(time, estimate);
    }
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeBoolean(curve != null);
    if (curve != null) {
      curve.save(out);
    }
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    curve = in.readBoolean() ? Curve.restore(model, zone, in) : null;
  }
}
