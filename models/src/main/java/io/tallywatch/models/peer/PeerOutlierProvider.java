package io.tallywatch.models.peer;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import java.util.List;

/** Provides {@code peer_outlier}: each series against the others at the same time. */
public final class PeerOutlierProvider implements ModelProvider {
  /** Warm-up lasts until about this many spreads lie above the quantile. */
  private static final int TAIL_SAMPLES = 8;

  @Override
  public String name() {
    return "peer_outlier";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.online.PeerOutlierModel");
  }

  @Override
  public Model create(Parameters parameters) {
    int minPeers = parameters.integer("min_peer_count", 5);
    parameters.require("min_peer_count", minPeers >= 3, "must be 3 or more");
    double quantile = parameters.number("epsilon_quantile", 0.75);
    parameters.require(
        "epsilon_quantile", quantile > 0 && quantile < 1, "must be above 0 and below 1");
    double tolerance = parameters.number("tolerance", 4);
    parameters.require("tolerance", tolerance > 0, "must be above 0");
    double decay = parameters.number("decay", 1);
    parameters.require("decay", decay > 0 && decay <= 1, "must be above 0 and at most 1");
    // In floats, so that 8 / (1 − 0.9) is 80 and not a hair more.
    int usualWarmup = (int) Math.ceil((float) (TAIL_SAMPLES / (1 - quantile)));
    int warmup = parameters.integer("min_n_samples_seen", usualWarmup);
    parameters.require("min_n_samples_seen", warmup >= 0, "must be 0 or more");
    if (!parameters.section("args").keys().isEmpty()) {
      throw parameters.error("args", "must be empty: put this model's keys beside class");
    }
    return new PeerOutlierModel(minPeers, quantile, tolerance, decay, warmup);
  }
}
