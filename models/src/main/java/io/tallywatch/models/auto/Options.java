package io.tallywatch.models.auto;

import io.tallywatch.models.Parameters;
import java.util.List;

/**
 * The keys of {@code optimization_params} that steer the search.
 *
 * @param share the most points that may be flagged, as a fraction
 * @param work how many values the trials of one fit may feed to detectors
 */
record Options(
    double share,
    int trials,
    double work,
    int splits,
    double ratio,
    Scheme scheme,
    boolean preferSimple,
    long seed) {
  /** What a second of {@code timeout} buys. A clock would make results depend on the machine. */
  private static final double VALUES_PER_SECOND = 2_000_000;

  private static final int MAX_TRIALS = 10_000;
  private static final int MAX_SPLITS = 100;

  enum Scheme {
    REGULAR,
    LEAKY
  }

  static Options read(Parameters in) {
    double share = in.number("anomaly_percentage", -1);
    in.require(
        "anomaly_percentage",
        share >= 0 && share < 0.5,
        "must be set to a fraction from 0 to under 0.5, such as 0.004 for 0.4%");
    int trials = in.integer("n_trials", 128);
    in.require("n_trials", trials >= 1 && trials <= MAX_TRIALS, "must be from 1 to " + MAX_TRIALS);
    double timeout = in.number("timeout", Double.POSITIVE_INFINITY);
    in.require("timeout", timeout > 0, "must be above 0 seconds");
    int splits = in.integer("n_splits", 3);
    in.require("n_splits", splits >= 1 && splits <= MAX_SPLITS, "must be from 1 to " + MAX_SPLITS);
    double ratio = in.number("train_val_ratio", 3);
    in.require("train_val_ratio", ratio > 0, "must be above 0");
    Scheme scheme = in.choice("validation_scheme", Scheme.REGULAR);
    if (scheme == Scheme.LEAKY) {
      in.warnIfSet("train_val_ratio", "has no effect with validation_scheme: leaky");
    }
    reportIdleKeys(in);
    return new Options(
        share,
        trials,
        timeout * VALUES_PER_SECOND,
        splits,
        ratio,
        scheme,
        in.flag("optimize_complexity", true),
        in.integer("seed", 0));
  }

  private static void reportIdleKeys(Parameters in) {
    if (!in.flag("exact", true)) {
      in.warnIfSet("exact", "has no effect: validation is always causal, as with exact: true");
    }
    if (in.integer("n_jobs", 1) != 1) {
      in.warnIfSet(
          "n_jobs", "has no effect: each search takes one thread, and series run side by side");
    }
    if (!in.list("optimized_business_params", key -> key).orElse(List.of()).isEmpty()) {
      in.warnIfSet("optimized_business_params", "has no effect: policies stay as you set them");
    }
    for (String key : List.of("beta", "show_progress_bar", "gc_after_trial")) {
      in.warnIfSet(key, "has no effect: the search does not use it");
    }
  }
}
