package io.tallywatch.models.internal.calendar;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** A zone's offset from UTC, kept until its next change so that asking allocates nothing. */
public final class ZoneOffsets {
  private final ZoneRules rules;
  private long from = Long.MAX_VALUE;
  private long until;
  private long offset;

  public ZoneOffsets(ZoneId zone) {
    rules = zone.getRules();
  }

  /** The milliseconds to add to {@code time} for civil time. */
  public long at(long time) {
    if (time < from || time >= until) {
      Instant instant = Instant.ofEpochMilli(time);
      ZoneOffsetTransition next = rules.nextTransition(instant);
      from = time;
      until = next == null ? Long.MAX_VALUE : next.toEpochSecond() * 1000;
      offset = rules.getOffset(instant).getTotalSeconds() * 1000L;
    }
    return offset;
  }
}
