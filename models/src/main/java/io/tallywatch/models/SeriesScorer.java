package io.tallywatch.models;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * One series' detector under the rules that all models share: non-finite values are never learned,
 * warm-up scores 0, and the policy has the last word. Not thread-safe.
 *
 * <pre>{@code
 * SeriesScorer scorer = new SeriesScorer(model, Context.of(Duration.ofMinutes(1)));
 * Estimate estimate = new Estimate(model);
 * scorer.score(time, value, estimate);
 * boolean anomalous = estimate.score() > 1;
 * }</pre>
 */
public final class SeriesScorer implements Stateful {
  private final Detector detector;
  private final Policy policy;
  private int warmupLeft;
  private boolean learned;

  public SeriesScorer(SeriesModel model, Context context) {
    detector = model.newDetector(context);
    policy = context.policy();
    warmupLeft = model.warmupSamples();
  }

  /** Takes one point of the fit window. */
  public void learn(long time, double value) {
    if (Double.isFinite(value)) {
      detector.learn(time, value);
      learned = true;
      warmupLeft = Math.max(0, warmupLeft - 1);
    }
  }

  /** Ends the fit window, and tells whether it held anything to fit on. */
  public boolean fit() {
    if (learned) {
      detector.fit();
    }
    return learned;
  }

  /** Replaces the contents of {@code estimate} with this point's outputs. */
  public void score(long time, double value, Estimate estimate) {
    estimate.clear();
    if (Double.isFinite(value)) {
      detector.score(time, value, estimate);
      if (warmupLeft > 0) {
        estimate.setWarmingUp(warmupLeft--);
      }
    }
    policy.apply(value, estimate);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeInt(warmupLeft);
    detector.save(out);
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    warmupLeft = in.readInt();
    detector.restore(in, version);
  }
}
