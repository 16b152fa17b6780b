package io.tallywatch.models.envelope;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.Policy;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** Judges each channel by its own envelope, and again given the errors of the others. */
final class JointEnvelope implements GroupDetector {
  private final Aggregation aggregation;
  private final Envelope[] envelopes;
  private final Policy[] policies;
  private final Dependencies dependencies;
  private final double[] errors;
  private final double[] scores;
  private final Estimate scratch;

  JointEnvelope(JointEnvelopeModel model, List<Context> channels) {
    aggregation = model.aggregation();
    envelopes =
        channels.stream().map(each -> new Envelope(model.channel(), each)).toArray(Envelope[]::new);
    policies = channels.stream().map(Context::policy).toArray(Policy[]::new);
    dependencies =
        new Dependencies(channels.size(), model.rank(), model.channel().decay(), model.seed());
    errors = new double[channels.size()];
    scores = new double[channels.size()];
    scratch = new Estimate(model);
  }

  @Override
  public void learn(long time, double[] values) {
    for (int i = 0; i < envelopes.length; i++) {
      predict(i, time, values[i], scratch);
    }
    dependencies.explain(errors);
    absorb(values);
  }

  @Override
  public void fit() {
    for (Envelope envelope : envelopes) {
      envelope.fit();
    }
  }

  @Override
  public void score(long time, double[] values, Estimate[] channels, Estimate joint) {
    for (int i = 0; i < envelopes.length; i++) {
      predict(i, time, values[i], channels[i]);
    }
    dependencies.explain(errors);
    int count = 0;
    for (int i = 0; i < envelopes.length; i++) {
      if (!Double.isNaN(values[i])) {
        double alone = policies[i].score(values[i], channels[i]);
        scores[count++] = Math.max(alone, scoreGivenOthers(i, values[i], channels[i].yhat()));
      }
    }
    joint.setScore(aggregation.of(scores, count));
    absorb(values);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    for (Envelope envelope : envelopes) {
      envelope.save(out);
    }
    dependencies.save(out);
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    for (Envelope envelope : envelopes) {
      envelope.restore(in, version);
    }
    dependencies.restore(in);
  }

  private void predict(int channel, long time, double value, Estimate estimate) {
    errors[channel] = Double.NaN;
    if (Double.isNaN(value)) {
      return;
    }
    estimate.clear();
    envelopes[channel].predict(time, estimate);
    // What a channel's policy excuses must not come back as a score of the channels tied to it.
    if (!policies[channel].ignores(value, estimate.yhat())
        || (estimate.lower() <= value && value <= estimate.upper())) {
      errors[channel] = envelopes[channel].standardError(value);
    }
  }

  private double scoreGivenOthers(int channel, double value, double yhat) {
    if (!dependencies.isReady()
        || Double.isNaN(errors[channel])
        || policies[channel].ignores(value, yhat)) {
      return 0;
    }
    scratch.clear();
    envelopes[channel].setBand(
        dependencies.expected(channel), dependencies.deviation(channel), scratch);
    return policies[channel].score(value, scratch);
  }

  private void absorb(double[] values) {
    dependencies.learn(errors);
    for (int i = 0; i < envelopes.length; i++) {
      if (!Double.isNaN(values[i])) {
        envelopes[i].absorb(values[i]);
      }
    }
  }
}
