package io.tallywatch.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The immutable identity of a series.
 *
 * <pre>{@code
 * Labels labels = Labels.of("__name__", "up", "job", "node");
 * labels.get("job"); // "node"
 * }</pre>
 *
 * <p>As in Prometheus, a label with an empty value is the same as no label. The pairs live in one
 * byte array, so that readers and writers handle them without making strings: each name and each
 * value in UTF-8 and followed by {@link #END}, in the byte order of the names.
 */
public final class Labels implements Comparable<Labels> {
  /** The label that holds the metric's name. */
  public static final String NAME = "__name__";

  /** Ends each name and value in the encoded form. UTF-8 never uses this byte. */
  public static final byte END = (byte) 0xFF;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  public static final Labels EMPTY = new Labels(new byte[0]);

  private final byte[] bytes;
  private final int hash;

  private Labels(byte[] bytes) {
    this.bytes = bytes;
    // Arrays.hashCode multiplies by 31, under which numbered hosts and addresses often collide.
    long h = 0;
    int i = 0;
    for (; i + Long.BYTES <= bytes.length; i += Long.BYTES) {
      h = mix(h, (long) WORD.get(bytes, i));
    }
    for (; i < bytes.length; i++) {
      h = mix(h, bytes[i]);
    }
    this.hash = (int) h;
  }

  private static long mix(long hash, long word) {
    long product = (hash ^ word) * 0x9E37_79B9_7F4A_7C15L;
    return product ^ (product >>> 32);
  }

  /** Takes name, value, name, value and so on. */
  public static Labels of(String... namesAndValues) {
    if (namesAndValues.length % 2 != 0) {
      throw new IllegalArgumentException(
          "label '%s' has no value".formatted(namesAndValues[namesAndValues.length - 1]));
    }
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      map.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return of(map);
  }

  public static Labels of(Map<String, String> labels) {
    SortedMap<byte[], String> sorted = new TreeMap<>(Arrays::compareUnsigned);
    labels.forEach((name, value) -> sorted.put(name.getBytes(UTF_8), value));
    ByteArrayOutputStream out = new ByteArrayOutputStream(128);
    sorted.forEach(
        (name, value) -> {
          if (name.length > 0 && !value.isEmpty()) {
            out.writeBytes(name);
            out.write(END);
            out.writeBytes(value.getBytes(UTF_8));
            out.write(END);
          }
        });
    return new Labels(out.toByteArray());
  }

  /** Reads the encoded form from {@code source[from..to)}. The pairs may come in any order. */
  public static Labels decode(byte[] source, int from, int to) {
    byte[] bytes = Arrays.copyOfRange(source, from, to);
    int previous = 0;
    int previousEnd = 0;
    for (int name = 0; name < bytes.length; ) {
      int nameEnd = end(bytes, name);
      int valueEnd = end(bytes, nameEnd + 1);
      if (valueEnd == nameEnd + 1
          || Arrays.compareUnsigned(bytes, previous, previousEnd, bytes, name, nameEnd) >= 0) {
        return of(toMap(bytes));
      }
      previous = name;
      previousEnd = nameEnd;
      name = valueEnd + 1;
    }
    return new Labels(bytes);
  }

  /** These labels and {@code others}, whose values win. */
  public Labels with(Labels others) {
    byte[] theirs = others.bytes;
    byte[] merged = new byte[bytes.length + theirs.length];
    int length = 0;
    int mine = 0;
    int other = 0;
    while (mine < bytes.length || other < theirs.length) {
      int order =
          mine == bytes.length || other == theirs.length
              ? (mine == bytes.length ? 1 : -1)
              : Arrays.compareUnsigned(
                  bytes, mine, end(bytes, mine), theirs, other, end(theirs, other));
      byte[] source = order < 0 ? bytes : theirs;
      int from = order < 0 ? mine : other;
      int size = nextPair(source, from) - from;
      System.arraycopy(source, from, merged, length, size);
      length += size;
      mine = order <= 0 ? nextPair(bytes, mine) : mine;
      other += order >= 0 ? size : 0;
    }
    return new Labels(Arrays.copyOf(merged, length));
  }

  /** These labels, less the one of that name. */
  public Labels without(String name) {
    byte[] wanted = name.getBytes(UTF_8);
    for (int at = 0; at < bytes.length; at = nextPair(bytes, at)) {
      if (Arrays.equals(bytes, at, end(bytes, at), wanted, 0, wanted.length)) {
        int next = nextPair(bytes, at);
        byte[] rest = Arrays.copyOf(bytes, bytes.length - (next - at));
        System.arraycopy(bytes, next, rest, at, bytes.length - next);
        return new Labels(rest);
      }
    }
    return this;
  }

  public int encodedLength() {
    return bytes.length;
  }

  /** Copies the encoded form to {@code target}, starting at {@code offset}. */
  public void encodeTo(byte[] target, int offset) {
    System.arraycopy(bytes, 0, target, offset, bytes.length);
  }

  /** The label's value, or empty text if there is no such label. */
  public String get(String name) {
    return toMap(bytes).getOrDefault(name, "");
  }

  public SortedMap<String, String> toMap() {
    return Collections.unmodifiableSortedMap(toMap(bytes));
  }

  private static SortedMap<String, String> toMap(byte[] bytes) {
    SortedMap<String, String> map = new TreeMap<>();
    for (int name = 0; name < bytes.length; ) {
      int value = end(bytes, name) + 1;
      int next = end(bytes, value) + 1;
      map.put(
          new String(bytes, name, value - 1 - name, UTF_8),
          new String(bytes, value, next - 1 - value, UTF_8));
      name = next;
    }
    return map;
  }

  private static int nextPair(byte[] bytes, int name) {
    return end(bytes, end(bytes, name) + 1) + 1;
  }

  private static int end(byte[] bytes, int from) {
    for (int i = from; i < bytes.length; i++) {
      if (bytes[i] == END) {
        return i;
      }
    }
    throw new IllegalArgumentException("encoded labels are cut short");
  }

  @Override
  public int compareTo(Labels other) {
    return Arrays.compare(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Labels that && hash == that.hash && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** The PromQL form, such as <code>up{job="node"}</code>, always on one line. */
  @Override
  public String toString() {
    SortedMap<String, String> map = toMap(bytes);
    String metric = map.containsKey(NAME) ? escape(map.remove(NAME)) : "";
    StringJoiner text = new StringJoiner(",", metric + "{", "}");
    map.forEach((name, value) -> text.add(escape(name) + "=\"" + escape(value) + '"'));
    return map.isEmpty() && !metric.isEmpty() ? metric : text.toString();
  }

  private static String escape(String text) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '"', '\\' -> out.append('\\').append(c);
        case '\n' -> out.append("\\n");
        default -> out.append(Character.isISOControl(c) ? "\\x%02x".formatted((int) c) : c);
      }
    }
    return out.toString();
  }
}
