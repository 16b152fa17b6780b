package io.tallywatch.models.prophet;

import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.offline.Arguments;

/** Prophet's own arguments, which belong under {@code args} but once stood beside {@code class}. */
final class ProphetArguments {
  private final Parameters model;

  ProphetArguments(Parameters model) {
    this.model = model;
  }

  /** The map to read {@code key} from. */
  Parameters holding(String key) {
    return Arguments.holding(key, model);
  }

  double priorScale(String key, double fallback) {
    return priorScale(holding(key), key, fallback);
  }

  static double priorScale(Parameters parameters, String key, double fallback) {
    double scale = parameters.number(key, fallback);
    parameters.require(key, scale >= 1e-9 && scale <= 1e9, "must be from 1e-9 to 1e9");
    return scale;
  }

  Mode mode(String key, Mode fallback) {
    return holding(key).choice(key, fallback);
  }

  /**
   * Warns of an argument that Prophet has and this model lacks, unless it is left at {@code same}.
   */
  void unsupported(String key, String same, String reason) {
    Parameters holder = holding(key);
    if (!same.equals(String.valueOf(holder.raw(key)))) {
      holder.warnIfSet(key, "has no effect: " + reason);
    }
  }
}
