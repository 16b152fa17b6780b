package io.tallywatch.config;

import io.tallywatch.models.Policy;
import io.tallywatch.models.internal.Scalars;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reads policy keys as changes to a policy, so that sections can override one another by field. */
final class Policies {
  /** The keys that belong on a query, and that a model may give as fallbacks. */
  static final List<String> QUERY_KEYS =
      List.of(
          "data_range",
          "detection_direction",
          "min_dev_from_expected",
          "min_rel_dev_from_expected");

  private Policies() {}

  static Function<Policy, Policy> ofQuery(Section in) {
    return dataRange(in)
        .andThen(
            change(
                in.value(
                    "detection_direction", text -> Scalars.choice(text, Policy.Direction.class)),
                Policy::withDirection))
        .andThen(change(sides(in, "min_dev_from_expected"), Policy::withMinDeviation))
        .andThen(change(sides(in, "min_rel_dev_from_expected"), Policy::withMinRelativeDeviation));
  }

  static Function<Policy, Policy> ofModel(Section in) {
    return ofQuery(in)
        .andThen(outsideScore(in))
        .andThen(change(sides(in, "scale"), Policy::withScale))
        .andThen(change(in.value("clip_predictions", Scalars::flag), Policy::withClip));
  }

  static Function<Policy, Policy> outsideScore(Section in) {
    return change(
        in.value("anomaly_score_outside_data_range", Scalars::finiteNumber),
        Policy::withOutsideScore);
  }

  static Function<Policy, Policy> dataRange(Section in) {
    Optional<List<Double>> ends = in.keys().list("data_range", Scalars::number);
    in.keys()
        .require(
            "data_range",
            ends.map(list -> list.size() == 2).orElse(true),
            "must be [low, high], such as [0, inf]");
    return change(
        ends.map(list -> new Policy.Range(list.get(0), list.get(1))), Policy::withDataRange);
  }

  private static Optional<Policy.Sides> sides(Section in, String key) {
    return in.keys()
        .list(key, Scalars::number)
        .map(
            list -> {
              in.keys()
                  .require(
                      key,
                      list.size() == 1 || list.size() == 2,
                      "must be one number, or two as [below, above]");
              return new Policy.Sides(list.get(0), list.get(list.size() - 1));
            });
  }

  private static <T> Function<Policy, Policy> change(
      Optional<T> value, BiFunction<Policy, T, Policy> setter) {
    if (value.isEmpty()) {
      return Function.identity();
    }
    // Tried at once, so that a bad value is blamed on the section that has it.
    Policy unused = setter.apply(Policy.DEFAULT, value.get());
    return policy -> setter.apply(policy, value.get());
  }
}
