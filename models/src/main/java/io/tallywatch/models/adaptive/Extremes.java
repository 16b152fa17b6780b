package io.tallywatch.models.adaptive;

import java.io.IOException;
import java.util.Arrays;

/**
 * The extremes of the last 336 blocks, which at hourly blocks is two weeks, and their quantiles.
 */
final class Extremes {
  static final int BLOCKS = 336;

  private final char[] byAge = new char[BLOCKS];
  private final char[] sorted = new char[BLOCKS];
  private int size;
  private int next;

  void add(double extreme) {
    if (size == BLOCKS) {
      int oldest = Arrays.binarySearch(sorted, byAge[next]);
      System.arraycopy(sorted, oldest + 1, sorted, oldest, --size - oldest);
    }
    char packed = Sizes.pack(extreme);
    int found = Arrays.binarySearch(sorted, 0, size, packed);
    int at = found < 0 ? -found - 1 : found;
    System.arraycopy(sorted, at, sorted, at + 1, size++ - at);
    sorted[at] = packed;
    byAge[next] = packed;
    next = (next + 1) % BLOCKS;
  }

  /** Drops the older half. Only for a list that has never been full. */
  void halve() {
    int dropped = size / 2;
    size -= dropped;
    next = size;
    System.arraycopy(byAge, dropped, byAge, 0, size);
    sort();
  }

  private void sort() {
    System.arraycopy(byAge, 0, sorted, 0, size);
    Arrays.sort(sorted, 0, size);
  }

  double quantile(double share) {
    if (size == 0) {
      return 0;
    }
    double rank = share * (size - 1);
    int below = (int) rank;
    double low = Sizes.unpack(sorted[below]);
    return low + (rank - below) * (Sizes.unpack(sorted[Math.min(below + 1, size - 1)]) - low);
  }

  void exchange(State state) throws IOException {
    state.of(byAge);
    size = state.of(size);
    next = state.of(next);
    sort();
  }
}
