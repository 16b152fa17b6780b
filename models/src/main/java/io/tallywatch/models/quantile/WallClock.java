package io.tallywatch.models.quantile;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** Turns instants into civil time, asking the zone's rules only when its offset changes. */
final class WallClock {
  private final ZoneRules rules;
  private long validFrom;
  private long validUntil;
  private long offset;

  WallClock(ZoneId zone) {
    rules = zone.getRules();
  }

  long civilMillis(long time) {
    if (time < validFrom || time >= validUntil) {
      Instant instant = Instant.ofEpochMilli(time);
      ZoneOffsetTransition next = rules.nextTransition(instant);
      validFrom = time;
      validUntil = next == null ? Long.MAX_VALUE : next.getInstant().toEpochMilli();
      offset = rules.getOffset(instant).getTotalSeconds() * 1000L;
    }
    return time + offset;
  }
}
