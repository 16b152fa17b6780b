package io.tallywatch.app.takeover;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far one scope's history is copied.
 *
 * @param read all points that begin before this are in the ledger
 * @param covered where its latest copied period ends; null before the first
 */
record Bookmark(Instant read, @Nullable Instant covered) {
  static Bookmark parse(String text) {
    String[] times = text.split(" ", 2);
    return new Bookmark(
        Instant.parse(times[0]), times.length == 1 ? null : Instant.parse(times[1]));
  }

  String text() {
    return covered == null ? read.toString() : read + " " + covered;
  }
}
