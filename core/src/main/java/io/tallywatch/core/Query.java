package io.tallywatch.core;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What to ask a {@link Source} for.
 *
 * @param alias the user's name for it, used in messages and the {@code for} label
 * @param expr the expression, in the source's language
 * @param step the time between points
 * @param tenant replaces the source's tenant for this query
 * @param maxPoints the most points per series in one request; 0 leaves it to the source
 */
public record Query(
    String alias, String expr, Duration step, @Nullable String tenant, int maxPoints) {
  public Query {
    if (step.toMillis() < 1) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG, "step of query '%s' must be 1ms or more".formatted(alias));
    }
    if (maxPoints < 0) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG,
          "max_points_per_query of query '%s' must not be negative".formatted(alias));
    }
  }

  public static Query of(String alias, String expr, Duration step) {
    return new Query(alias, expr, step, null, 0);
  }
}
