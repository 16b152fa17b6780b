package io.tallywatch.models.adaptive;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.online.Horizons;
import io.tallywatch.models.internal.online.OnlineSettings;

/** Provides {@code adaptive}, which finds a series' seasons and judges it by its own extremes. */
public final class AdaptiveProvider implements ModelProvider {
  @Override
  public String name() {
    return "adaptive";
  }

  @Override
  public Model create(Parameters parameters) {
    double sensitivity = parameters.number("sensitivity", 1);
    parameters.require(
        "sensitivity", sensitivity >= 0.01 && sensitivity <= 100, "must be from 0.01 to 100");
    return new AdaptiveModel(
        sensitivity,
        parameters.choice("signal", AdaptiveModel.Signal.SUSTAINED),
        OnlineSettings.readWarmup(parameters),
        Horizons.read(parameters));
  }
}
