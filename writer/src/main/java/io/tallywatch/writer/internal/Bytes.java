package io.tallywatch.writer.internal;

import java.util.Arrays;

/** A buffer that grows. Hot loops call {@link #reserve} once and then write into the array. */
final class Bytes {
  byte[] array = new byte[256];
  int size;

  /** Returns the array, with room for {@code more} bytes after {@link #size}. */
  byte[] reserve(int more) {
    if (more > array.length - size) {
      array = Arrays.copyOf(array, Math.max(Math.addExact(size, more), size + size / 2));
    }
    return array;
  }

  void add(byte[] source) {
    add(source, 0, source.length);
  }

  void add(byte[] source, int from, int to) {
    System.arraycopy(source, from, reserve(to - from), size, to - from);
    size += to - from;
  }
}
