package io.tallywatch.models.rolling;

import io.tallywatch.models.internal.Linear;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** The latest values, held both in order of arrival and in order of size. */
final class SortedWindow {
  private static final int FIRST_LENGTH = 8;

  private final int capacity;
  private double[] ring = {};
  private double[] sorted = {};
  private int size;
  private int oldest;

  SortedWindow(int capacity) {
    this.capacity = capacity;
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** Adds a finite value, in place of the oldest one if the window is full. */
  void add(double value) {
    int found = Arrays.binarySearch(sorted, 0, size, value);
    int at = found < 0 ? -found - 1 : found;
    int free;
    if (size < capacity) {
      if (size == ring.length) {
        resize(Math.min(Math.max(2 * size, FIRST_LENGTH), capacity));
      }
      ring[size] = value;
      free = size++;
    } else {
      free = Arrays.binarySearch(sorted, ring[oldest]);
      ring[oldest] = value;
      oldest = oldest + 1 == capacity ? 0 : oldest + 1;
    }
    if (at <= free) {
      System.arraycopy(sorted, at, sorted, at + 1, free - at);
      sorted[at] = value;
    } else {
      System.arraycopy(sorted, free + 1, sorted, free, at - 1 - free);
      sorted[at - 1] = value;
    }
  }

  /** Interpolates between the two nearest values, as numpy does by default. Needs a value. */
  double quantile(double q) {
    double position = q * (size - 1);
    int below = (int) position;
    return Linear.between(sorted[below], sorted[Math.min(below + 1, size - 1)], position - below);
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(size);
    for (int i = 0; i < size; i++) {
      out.writeDouble(ring[(oldest + i) % size]);
    }
  }

  void restore(DataInput in) throws IOException {
    int saved = in.readInt();
    if (saved < 0 || saved > capacity) {
      throw new IOException(
          "the saved window has %d values, but 0 to %d fit".formatted(saved, capacity));
    }
    size = saved;
    oldest = 0;
    ring = new double[size];
    for (int i = 0; i < size; i++) {
      ring[i] = in.readDouble();
    }
    sorted = ring.clone();
    Arrays.sort(sorted);
  }

  private void resize(int length) {
    ring = Arrays.copyOf(ring, length);
    sorted = Arrays.copyOf(sorted, length);
  }
}
