package io.tallywatch.models.zscore;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.online.OnlineSettings;
import java.util.List;

/** Provides {@code zscore_online}: the running mean ± {@code z_threshold} standard deviations. */
public final class ZScoreProvider implements ModelProvider {
  @Override
  public String name() {
    return "zscore_online";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.online.OnlineZscoreModel");
  }

  @Override
  public List<String> deprecatedAliases() {
    return List.of("zscore", "model.zscore.ZscoreModel");
  }

  @Override
  public Model create(Parameters parameters) {
    double threshold = parameters.number("z_threshold", 2.5);
    parameters.require("z_threshold", threshold > 0, "must be above 0");
    return new ZScoreModel(threshold, OnlineSettings.read(parameters));
  }
}
