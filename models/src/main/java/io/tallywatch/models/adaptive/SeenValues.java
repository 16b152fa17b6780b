package io.tallywatch.models.adaptive;

import java.io.IOException;
import java.util.Arrays;

/**
 * A spread-out sample of the values that a series has taken. The distance to it shows a value that
 * is new although it lies inside the old range, such as one between idle and busy.
 */
final class SeenValues {
  private final float[] values = new float[128];
  private int size;

  /** The value that is nearest to its lower neighbour, and so the least missed. */
  private int spare;

  /** Returns the distance to the nearest value seen, and learns this one. */
  double novelty(double exact) {
    float value = (float) exact + 0f;
    int found = Arrays.binarySearch(values, 0, size, value);
    if (found >= 0) {
      return 0;
    }
    int at = -found - 1;
    float below = at > 0 ? value - values[at - 1] : Float.POSITIVE_INFINITY;
    float distance = at < size ? Math.min(below, values[at] - value) : below;
    if (size == values.length) {
      if (distance <= gap(spare)) {
        return distance;
      }
      System.arraycopy(values, spare + 1, values, spare, --size - spare);
      at -= at > spare ? 1 : 0;
    }
    System.arraycopy(values, at, values, at + 1, size++ - at);
    values[at] = value;
    spare = 1;
    for (int i = 2; i < size - 1; i++) {
      spare = gap(i) < gap(spare) ? i : spare;
    }
    return size == 1 ? 0 : distance;
  }

  private float gap(int index) {
    return values[index] - values[index - 1];
  }

  void exchange(State state) throws IOException {
    state.of(values);
    size = state.of(size);
    spare = state.of(spare);
  }
}
