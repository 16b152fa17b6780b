package io.tallywatch.models;

import io.tallywatch.models.internal.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * The models that can be named: the built-in ones, and any that a JAR provides.
 *
 * <pre>{@code
 * Model model = Models.load().create("zscore_online", Map.of("z_threshold", 3));
 * }</pre>
 */
public final class Models {
  /** The model for users who name none. */
  public static final String DEFAULT = "adaptive";

  private static final List<String> COMMON_KEYS =
      List.of("decay", "min_n_samples_seen", "history_strength", "forecast_at");

  private final List<ModelProvider> providers;

  private Models(List<ModelProvider> providers) {
    this.providers = providers;
  }

  /** The models on tallywatch's own class path. */
  public static Models load() {
    return load(Models.class.getClassLoader());
  }

  public static Models load(ClassLoader loader) {
    return new Models(
        ServiceLoader.load(ModelProvider.class, loader).stream()
            .map(ServiceLoader.Provider::get)
            .sorted(Comparator.comparing(ModelProvider::name))
            .toList());
  }

  /** Each model's main name. */
  public List<String> names() {
    return providers.stream().map(ModelProvider::name).toList();
  }

  /** The provider that answers to a name or an alias. */
  public Optional<ModelProvider> find(String name) {
    return providers.stream()
        .filter(
            provider ->
                provider.name().equals(name)
                    || provider.aliases().contains(name)
                    || provider.deprecatedAliases().contains(name))
        .findFirst();
  }

  /**
   * Builds a model from its own keys, strictly: what would be a warning in a config file throws.
   *
   * @throws ParameterException if the name, a key or a value is wrong
   */
  public Model create(String name, Map<String, ?> settings) {
    Parameters parameters = Parameters.of(settings);
    Model model = create(name, parameters);
    List<Parameters.Warning> warnings = parameters.warnings();
    if (!warnings.isEmpty()) {
      throw new ParameterException(warnings.get(0).path(), warnings.get(0).message());
    }
    return model;
  }

  /**
   * Builds a model, leaving any warnings in {@code parameters}.
   *
   * @throws ParameterException if the name or a value is wrong
   */
  public Model create(String name, Parameters parameters) {
    String unknown =
        "'%s' is not a known model%s (known: %s)"
            .formatted(name, Spelling.hint(name, names()), String.join(", ", names()));
    ModelProvider provider = find(name).orElseThrow(() -> parameters.error("class", unknown));
    if (provider.deprecatedAliases().contains(name)) {
      parameters.warnIfSet(
          "class", "'%s' is deprecated and runs as %s".formatted(name, provider.name()));
    }
    Model model = provider.create(parameters, this);
    reportUnusedCommonKeys(provider.name(), parameters);
    return model;
  }

  /**
   * A JSON Schema of the keys that a model reads, found by building it. Of a model that has
   * required keys, it shows those that it reads beside {@code settings}.
   *
   * @throws ParameterException if the name is wrong
   */
  public Map<String, Object> schema(String name, Map<String, ?> settings) {
    Parameters parameters = Parameters.of(settings);
    try {
      create(name, parameters);
    } catch (ParameterException e) {
      if (find(name).isEmpty()) {
        throw e;
      }
    }
    return parameters.schema();
  }

  /** These keys are valid on other models, so calling them unknown would mislead. */
  private static void reportUnusedCommonKeys(String name, Parameters parameters) {
    for (String key : COMMON_KEYS) {
      if (parameters.isUnread(key) && !List.of().equals(parameters.raw(key))) {
        parameters.warnIfSet(key, "has no effect: %s does not use it".formatted(name));
      }
    }
    if (parameters.isUnread("args")) {
      Parameters args = parameters.section("args");
      for (String key : args.keys()) {
        args.warnIfSet(key, "has no effect: %s takes nothing from args".formatted(name));
      }
    }
  }
}
