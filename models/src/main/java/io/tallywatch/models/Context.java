package io.tallywatch.models;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * All that a detector may know of its series besides the points.
 *
 * @param step the usual time between points; gaps are normal
 * @param zone the civil time that calendar features follow
 * @param policy the rules that will be applied to its estimates
 */
public record Context(Duration step, ZoneId zone, Policy policy) {
  /** UTC and the default policy. */
  public static Context of(Duration step) {
    return new Context(step, ZoneOffset.UTC, Policy.DEFAULT);
  }
}
