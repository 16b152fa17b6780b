package io.tallywatch.models.envelope;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.Shortfalls;
import java.util.List;

/** Provides {@code temporal_envelope_multivariate}: an envelope per channel, and one score. */
public final class JointEnvelopeProvider implements ModelProvider {
  private final Shortfalls shortfalls = new Shortfalls();

  @Override
  public String name() {
    return "temporal_envelope_multivariate";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.online.TemporalEnvelopeMultivariateModel");
  }

  @Override
  public Model create(Parameters parameters) {
    int rank = parameters.integer("dependency_rank", 8);
    parameters.require("dependency_rank", rank >= 0, "must be 0 or more");
    int most = parameters.integer("max_channels", 1000);
    parameters.require("max_channels", most >= 1, "must be 1 or more");
    int recommended = parameters.integer("recommended_max_channels", 100);
    parameters.require("recommended_max_channels", recommended >= 1, "must be 1 or more");
    return new JointEnvelopeModel(
        EnvelopeModel.read(parameters, shortfalls),
        parameters.choice("score_aggregation", Aggregation.L2),
        rank,
        most,
        recommended,
        parameters.integer("random_state", 42));
  }
}
