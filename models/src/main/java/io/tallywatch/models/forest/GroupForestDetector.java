package io.tallywatch.models.forest;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.Policy;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/** Applies each channel's policy to the joint score, which no caller can take apart afterwards. */
final class GroupForestDetector implements GroupDetector {
  private final Isolation isolation;
  private final Policy[] policies;

  /** The point with each channel that its policy silences put back at its median. */
  private final double[] quieted;

  GroupForestDetector(ForestSettings settings, List<Context> channels) {
    isolation = new Isolation(settings, channels.size(), channels.get(0).zone());
    policies = channels.stream().map(Context::policy).toArray(Policy[]::new);
    quieted = new double[policies.length];
  }

  @Override
  public void learn(long time, double[] values) {
    isolation.learn(time, values);
  }

  @Override
  public void fit() {
    isolation.fit();
  }

  @Override
  public void score(long time, double[] values, Estimate[] channels, Estimate joint) {
    // Stays infinite, and so makes the score 0, unless some channel counts.
    double scale = Double.POSITIVE_INFINITY;
    boolean anySilenced = false;
    for (int i = 0; i < values.length; i++) {
      double value = values[i];
      double median = isolation.median(i);
      Policy policy = policies[i];
      quieted[i] = median;
      if (silences(policy, value, median)) {
        anySilenced = true;
      } else if (!Double.isNaN(value)) {
        quieted[i] = value;
        scale = Math.min(scale, value < median ? policy.scale().below() : policy.scale().above());
      }
    }
    double score = isolation.score(time, values);
    if (anySilenced) {
      // The lower of the two, since a median beside real values can itself be a rare pair.
      score = Math.min(score, isolation.score(time, quieted));
    }
    joint.setScore(score / scale);
  }

  private static boolean silences(Policy policy, double value, double median) {
    return value < policy.dataRange().min()
        || value > policy.dataRange().max()
        || policy.ignores(value, median);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    isolation.save(out);
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    isolation.restore(in);
  }
}
