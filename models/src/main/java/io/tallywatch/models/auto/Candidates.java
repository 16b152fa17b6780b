package io.tallywatch.models.auto;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Model;
import io.tallywatch.models.Models;
import io.tallywatch.models.ParameterException;
import io.tallywatch.models.Parameters;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the tuned model from its frozen keys and a choice for the others. */
final class Candidates {
  private final Models models;
  private final String name;
  private final Map<String, @Nullable Object> frozen;
  private final Model untuned;

  Candidates(Models models, String name, Map<?, ?> frozen, Model untuned) {
    this.models = models;
    this.name = name;
    this.frozen = copyOf(frozen);
    this.untuned = untuned;
  }

  String name() {
    return name;
  }

  /** The model with its frozen keys and its own defaults. */
  Model untuned() {
    return untuned;
  }

  boolean isFrozen(String key) {
    Object value = frozen;
    for (String part : key.split("\\.", -1)) {
      value = value instanceof Map<?, ?> map ? map.get(part) : null;
    }
    return value != null;
  }

  /** Throws {@link ParameterException} if the model refuses the choice. */
  Model build(Choice choice) {
    return build(choice, parameters(choice));
  }

  /** As {@link #build}, but also refuses a key that the model would not use. */
  void check(Choice choice) {
    Parameters parameters = parameters(choice);
    build(choice, parameters);
    for (Parameters.Warning warning : parameters.warnings()) {
      if (choice.values().containsKey(String.join(".", warning.path()))) {
        throw new ParameterException(warning.path(), warning.message());
      }
    }
  }

  private Model build(Choice choice, Parameters parameters) {
    Model model = models.create(name, parameters);
    if (!Estimate.columnNames(model).equals(Estimate.columnNames(untuned))
        || model instanceof GroupModel != untuned instanceof GroupModel) {
      throw new ParameterException(
          String.join(", ", choice.values().keySet()), "would change the outputs of " + name);
    }
    return model;
  }

  private Parameters parameters(Choice choice) {
    Map<String, @Nullable Object> settings = copyOf(frozen);
    choice.values().forEach((key, value) -> put(settings, key, value));
    return Parameters.of(settings);
  }

  private static void put(Map<String, @Nullable Object> settings, String key, Object value) {
    int dot = key.indexOf('.');
    if (dot < 0) {
      settings.put(key, value);
      return;
    }
    String outer = key.substring(0, dot);
    Map<String, @Nullable Object> inner =
        copyOf(settings.get(outer) instanceof Map<?, ?> map ? map : Map.of());
    put(inner, key.substring(dot + 1), value);
    settings.put(outer, inner);
  }

  private static Map<String, @Nullable Object> copyOf(Map<?, ?> map) {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    map.forEach((key, value) -> copy.put(String.valueOf(key), value));
    return copy;
  }
}
