package io.tallywatch.models;

import java.util.List;

/**
 * Makes a model known under a {@code class} name. Found by {@link java.util.ServiceLoader}: list
 * the implementation in {@code META-INF/services/io.tallywatch.models.ModelProvider}.
 */
public interface ModelProvider {
  /** The name for configs, such as {@code zscore_online}. */
  String name();

  /** Other names that mean the same, such as vmanomaly's class paths. */
  default List<String> aliases() {
    return List.of();
  }

  /** Names that still work but earn a warning. */
  default List<String> deprecatedAliases() {
    return List.of();
  }

  /**
   * Builds the model. Keys that it never asks for are reported to the user.
   *
   * @throws ParameterException if a value is wrong
   */
  Model create(Parameters parameters);

  /** What {@link Models} calls. A model that wraps others overrides it to find them. */
  default Model create(Parameters parameters, Models models) {
    return create(parameters);
  }
}
