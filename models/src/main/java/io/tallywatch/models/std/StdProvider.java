package io.tallywatch.models.std;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.online.OnlineSettings;
import java.util.List;

/** Provides {@code std}: a seasonal-trend decomposition by a one-sided moving average. */
public final class StdProvider implements ModelProvider {
  @Override
  public String name() {
    return "std";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.std.StdModel", "model.online.StdModel");
  }

  @Override
  public Model create(Parameters parameters) {
    int period = parameters.integer("period", StdModel.ONE_DAY);
    parameters.require(
        "period",
        !parameters.has("period") || (period >= 1 && period <= StdModel.MAX_PERIOD),
        "must be from 1 to %d points".formatted(StdModel.MAX_PERIOD));
    double threshold = parameters.number("z_threshold", 2.5);
    parameters.require("z_threshold", threshold > 0, "must be above 0");
    double decay = parameters.number("decay", 1);
    parameters.require("decay", decay > 0 && decay <= 1, "must be above 0 and at most 1");
    return new StdModel(period, threshold, decay, OnlineSettings.readWarmup(parameters));
  }
}
