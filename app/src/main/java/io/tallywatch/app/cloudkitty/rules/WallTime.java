package io.tallywatch.app.cloudkitty.rules;

import io.tallywatch.app.wire.Fields;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A mapping's dates, which CloudKitty spells in whole seconds of its own zone, with no offset. */
record WallTime(ZoneId zone) {
  private static final int BARE_DATE = "2026-06-01".length();

  @Nullable String write(@Nullable Instant time) {
    return time == null ? null : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.atZone(zone));
  }

  Optional<Instant> read(Fields fields, String name) {
    return fields.time(name, zone).map(time -> time.truncatedTo(ChronoUnit.SECONDS));
  }

  /** The member's time, or {@code old} if it has none. A bare date means {@code timeOfDay}. */
  @Nullable Instant changed(@Nullable Instant old, Fields body, String name, LocalTime timeOfDay) {
    String text = body.text(name).orElse("");
    // A time that is sent back as it was served may lie in the hour that autumn repeats.
    if (text.isEmpty() || text.equals(write(old))) {
      return old;
    }
    Instant time = read(body, name).orElseThrow();
    return text.length() > BARE_DATE ? time : time.atZone(zone).with(timeOfDay).toInstant();
  }
}
