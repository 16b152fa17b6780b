package io.tallywatch.models.rolling;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.online.OnlineSettings;
import java.util.List;

/** Provides {@code rolling_quantile}: exact quantiles of the last {@code window_steps} points. */
public final class RollingQuantileProvider implements ModelProvider {
  private static final int MAX_WINDOW = 100_000;

  @Override
  public String name() {
    return "rolling_quantile";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.online.RollingQuantileModel");
  }

  @Override
  public List<String> deprecatedAliases() {
    return List.of("model.rolling_quantile.RollingQuantileModel");
  }

  @Override
  public Model create(Parameters parameters) {
    double quantile = parameters.number("quantile", 0.99);
    parameters.require("quantile", quantile >= 0.5 && quantile <= 1, "must be from 0.5 to 1");
    int window = parameters.integer("window_steps", 288);
    parameters.require(
        "window_steps", window >= 1 && window <= MAX_WINDOW, "must be from 1 to " + MAX_WINDOW);
    double iqrThreshold = parameters.number("iqr_threshold", 0);
    parameters.require("iqr_threshold", iqrThreshold >= 0, "must be 0 or more");
    return new RollingQuantileModel(
        quantile, window, iqrThreshold, OnlineSettings.readWarmup(parameters));
  }
}
