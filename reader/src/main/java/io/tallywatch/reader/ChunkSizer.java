package io.tallywatch.reader;

/** Learns how many points per series to ask for in one request of one query. Thread-safe. */
final class ChunkSizer {
  /** The size while the number of series is unknown. */
  private static final int PROBE_POINTS = 1440;

  /** Servers build a whole result in memory before they send any of it. */
  private static final int REPLY_POINTS = 20_000_000;

  private static final int FIRST_PATIENCE = 8;
  private static final int MAX_PATIENCE = 1 << 16;

  private int series;
  private int ceiling = Integer.MAX_VALUE;
  private int patience = FIRST_PATIENCE;
  private int successes;

  synchronized int next() {
    return Math.min(ceiling, series == 0 ? PROBE_POINTS : Math.max(1, REPLY_POINTS / series));
  }

  /** Notes a request that worked; {@code halved} if a larger one had just failed. */
  synchronized void worked(int points, int series, boolean halved) {
    this.series = series;
    if (halved) {
      ceiling = points;
      successes = 0;
      patience = Math.min(MAX_PATIENCE, patience * 2);
    } else if (points >= ceiling && ++successes >= patience) {
      // One bad minute must not shrink requests for ever. A lasting limit is tried ever more
      // rarely.
      ceiling *= 2;
      successes = 0;
    }
  }
}
