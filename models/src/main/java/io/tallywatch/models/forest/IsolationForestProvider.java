package io.tallywatch.models.forest;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import java.util.List;

/** Provides {@code isolation_forest}: how few random cuts set a point apart from the fit data. */
public final class IsolationForestProvider implements ModelProvider {
  @Override
  public String name() {
    return "isolation_forest";
  }

  @Override
  public List<String> aliases() {
    return List.of("isolation_forest_univariate", "model.isolation_forest.IsolationForestModel");
  }

  @Override
  public Model create(Parameters parameters) {
    return new SeriesForestModel(ForestSettings.read(parameters));
  }
}
