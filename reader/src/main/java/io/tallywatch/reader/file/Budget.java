package io.tallywatch.reader.file;

/** Counts what a file puts in memory, so that too large a file gets a message, not a crash. */
final class Budget {
  private static final long MAX_POINTS = 500_000_000;

  // A point is 16 bytes, in arrays that double and are copied as they do.
  private static final int BYTES_PER_POINT = 40;
  private static final int POINTS_PER_SERIES = 12;

  private final TextFile file;
  private final long limit;
  private long used;

  Budget(TextFile file, long heapBytes) {
    this.file = file;
    this.limit = Math.min(MAX_POINTS, heapBytes / BYTES_PER_POINT);
  }

  void addSeries(int labelBytes) {
    addPoints(POINTS_PER_SERIES + labelBytes / BYTES_PER_POINT);
  }

  void addPoints(int count) {
    used += count;
    if (used > limit) {
      throw file.error(
          "the file holds more than the %d points that fit in memory; split it%s"
              .formatted(limit, limit < MAX_POINTS ? ", or give Java a larger heap (-Xmx)" : ""));
    }
  }
}
