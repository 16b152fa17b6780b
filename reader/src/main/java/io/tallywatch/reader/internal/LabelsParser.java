package io.tallywatch.reader.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.Labels;
import java.io.IOException;
import java.util.Arrays;

/** Turns a {@code metric} object into {@link Labels}, making no strings for plain ASCII. */
final class LabelsParser {
  private static final int MAX_LABELS = 1000;
  private static final int MAX_BYTES = 1 << 20;

  private final JsonScanner json;
  private final byte[][] added;
  private final int[] starts = new int[MAX_LABELS];
  private byte[] scratch;
  private int length;
  private int count;

  LabelsParser(JsonScanner json, Labels added) {
    this.json = json;
    this.added =
        added.toMap().entrySet().stream()
            .flatMap(label -> Arrays.stream(new String[] {label.getKey(), label.getValue()}))
            .map(text -> text.getBytes(UTF_8))
            .toArray(byte[][]::new);
    this.scratch = new byte[1024];
  }

  Labels parse() throws IOException {
    length = 0;
    count = 0;
    for (boolean more = json.begin('{', '}'); more; more = json.more('}')) {
      int start = length;
      appendString();
      json.expect(':');
      appendString();
      place(start);
    }
    for (int i = 0; i < added.length; i += 2) {
      int start = length;
      append(added[i], 0, added[i].length);
      append(added[i + 1], 0, added[i + 1].length);
      place(start);
    }
    return Labels.decode(scratch, 0, length);
  }

  private void appendString() throws IOException {
    if (json.peek() == '"') {
      byte[] buffer = json.buffer;
      int from = json.position + 1;
      int to = from;
      byte next;
      while ((next = buffer[to]) != '"' && next != '\\' && next > 0) {
        to++;
      }
      if (next == '"') {
        append(buffer, from, to - from);
        json.position = to + 1;
        return;
      }
    }
    byte[] bytes = json.string().getBytes(UTF_8);
    append(bytes, 0, bytes.length);
  }

  private void append(byte[] bytes, int from, int size) {
    if (length + size >= scratch.length) {
      if (length + size >= MAX_BYTES) {
        throw JsonScanner.overLimit("a series with more than 1 MiB of labels");
      }
      scratch = Arrays.copyOf(scratch, Math.min(MAX_BYTES, 2 * (length + size)));
    }
    System.arraycopy(bytes, from, scratch, length, size);
    length += size;
    scratch[length++] = Labels.END;
  }

  /**
   * Moves the newest pair to its place in name order. {@link Labels#decode} would sort too, but
   * slowly, and VictoriaMetrics puts {@code __name__} first even where capitals sort before it.
   */
  private void place(int start) {
    if (count == MAX_LABELS) {
      throw JsonScanner.overLimit("a series with more than %d labels".formatted(MAX_LABELS));
    }
    int size = length - start;
    int slot = count++;
    int target = start;
    while (slot > 0 && sortsBefore(start, starts[slot - 1])) {
      target = starts[slot - 1];
      starts[slot--] = target + size;
    }
    starts[slot] = target;
    if (target != start) {
      byte[] pair = Arrays.copyOfRange(scratch, start, length);
      System.arraycopy(scratch, target, scratch, target + size, start - target);
      System.arraycopy(pair, 0, scratch, target, size);
    }
  }

  private boolean sortsBefore(int name, int other) {
    int i = 0;
    while (scratch[name + i] == scratch[other + i] && scratch[name + i] != Labels.END) {
      i++;
    }
    // Adding one turns END into zero, so that a name sorts before those that it begins.
    return ((scratch[name + i] + 1) & 0xFF) < ((scratch[other + i] + 1) & 0xFF);
  }
}
