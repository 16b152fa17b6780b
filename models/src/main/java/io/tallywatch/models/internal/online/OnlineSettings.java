package io.tallywatch.models.internal.online;

import io.tallywatch.models.Parameters;

/**
 * The keys that online models have in common.
 *
 * @param decay what each new point multiplies the weight of all earlier ones by
 * @param warmupSamples how many points score 0
 * @param historyStrength what a fit multiplies the weight of its points by
 */
public record OnlineSettings(double decay, int warmupSamples, double historyStrength) {
  private static final int DEFAULT_WARMUP = 16;
  private static final int MAX_HISTORY_STRENGTH = 1_000_000;

  public static OnlineSettings read(Parameters parameters) {
    double decay = parameters.number("decay", 1);
    parameters.require("decay", decay > 0 && decay <= 1, "must be above 0 and at most 1");
    double strength = parameters.number("history_strength", 1);
    parameters.require(
        "history_strength",
        strength > 0 && strength <= MAX_HISTORY_STRENGTH,
        "must be above 0 and at most " + MAX_HISTORY_STRENGTH);
    return new OnlineSettings(decay, readWarmup(parameters), strength);
  }

  /** Reads {@code min_n_samples_seen} alone, for a model that does not weigh its points. */
  public static int readWarmup(Parameters parameters) {
    int samples = parameters.integer("min_n_samples_seen", DEFAULT_WARMUP);
    parameters.require("min_n_samples_seen", samples >= 0, "must be 0 or more");
    return samples;
  }
}
