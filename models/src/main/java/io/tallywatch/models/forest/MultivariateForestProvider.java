package io.tallywatch.models.forest;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import java.util.List;

/** Provides {@code isolation_forest_multivariate}: one forest, and one score, for a group. */
public final class MultivariateForestProvider implements ModelProvider {
  @Override
  public String name() {
    return "isolation_forest_multivariate";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.isolation_forest.IsolationForestMultivariateModel");
  }

  @Override
  public Model create(Parameters parameters) {
    return new GroupForestModel(ForestSettings.read(parameters));
  }
}
