package io.tallywatch.engine;

import io.tallywatch.core.Query;
import io.tallywatch.models.Context;
import io.tallywatch.models.Policy;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * A query as one model sees it.
 *
 * @param zone the civil time of calendar features
 * @param offset added to every range that is read, so negative means earlier; reads never go past
 *     the present
 */
public record Input(Query query, ZoneId zone, Duration offset, Policy policy) {
  /** UTC, no offset and the default policy. */
  public static Input of(Query query) {
    return new Input(query, ZoneOffset.UTC, Duration.ZERO, Policy.DEFAULT);
  }

  public Input withPolicy(Policy policy) {
    return new Input(query, zone, offset, policy);
  }

  Context context() {
    return new Context(query.step(), zone, policy);
  }
}
