package io.tallywatch.models.internal.offline;

import io.tallywatch.models.Parameters;

/** Finds the arguments that vmanomaly hands to a library, which users also put beside the class. */
public final class Arguments {
  private Arguments() {}

  /** The map to read {@code key} from: {@code args}, or with a warning the model's own. */
  public static Parameters holding(String key, Parameters model) {
    Parameters args = model.section("args");
    if (args.keys().contains(key) || !model.keys().contains(key)) {
      model.warnIfSet(key, "has no effect: args.%s is set too".formatted(key));
      return args;
    }
    model.warnIfSet(key, "works here, but belongs under args");
    return model;
  }
}
