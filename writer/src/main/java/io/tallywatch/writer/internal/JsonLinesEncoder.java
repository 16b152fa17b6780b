package io.tallywatch.writer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Writes batches as VictoriaMetrics' JSON lines. Reuse it; it is not thread-safe.
 *
 * <p>An entry's labels and times are turned into text once, and copied into each output's line.
 */
public final class JsonLinesEncoder {
  public static final int MAX_POINTS_PER_LINE = 10_000;

  /** Text leaves in pieces: a batch is never in memory as text, and Okio's pool holds a piece. */
  private static final int PIECE_BYTES = 32 * 1024;

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final byte[] LINE_START = "{\"metric\":{\"__name__\":\"".getBytes(UTF_8);
  private static final byte[] VALUES_START = "\"},\"values\":[".getBytes(UTF_8);
  private static final byte[] TIMES_START = "],\"timestamps\":[".getBytes(UTF_8);

  private final Bytes text = new Bytes();
  private final Bytes rawLabels = new Bytes();
  private final Bytes labels = new Bytes();
  private final Bytes times = new Bytes();
  private final int[] timeStarts = new int[MAX_POINTS_PER_LINE + 1];
  private final long[] encodedTimes = new long[MAX_POINTS_PER_LINE];
  private int timeCount;
  private List<String> names = List.of();
  private byte[][] lineStarts = {};
  private int mostLabels;
  private int longestLabelValue;

  /** Writes a line for each output that has a finite value. Does not flush {@code out}. */
  public void encode(Batch batch, OutputStream out) throws IOException {
    text.size = 0;
    mostLabels = 0;
    longestLabelValue = 0;
    for (Batch.Entry entry : batch) {
      encodeEntry(entry, out);
    }
    out.write(text.array, 0, text.size);
  }

  /** The most labels of a series in the last batch, its name included. */
  public int mostLabels() {
    return mostLabels;
  }

  /** The bytes of the longest label value in the last batch. */
  public int longestLabelValue() {
    return longestLabelValue;
  }

  private void encodeEntry(Batch.Entry entry, OutputStream out) throws IOException {
    encodeLabels(entry.labels());
    if (!entry.names().equals(names)) {
      names = entry.names();
      lineStarts = names.stream().map(JsonLinesEncoder::lineStart).toArray(byte[][]::new);
    }
    for (int from = 0; from < entry.size(); from += MAX_POINTS_PER_LINE) {
      int count = Math.min(MAX_POINTS_PER_LINE, entry.size() - from);
      encodeTimes(entry, from, count);
      for (int output = 0; output < lineStarts.length; output++) {
        encodeLine(entry, output, lineStarts[output], from, count);
        if (text.size >= PIECE_BYTES) {
          drain(out);
        }
      }
    }
  }

  private void drain(OutputStream out) throws IOException {
    int at = 0;
    for (; text.size - at >= PIECE_BYTES; at += PIECE_BYTES) {
      out.write(text.array, at, PIECE_BYTES);
    }
    text.size -= at;
    System.arraycopy(text.array, at, text.array, 0, text.size);
  }

  private static byte[] lineStart(String name) {
    byte[] raw = name.getBytes(UTF_8);
    byte[] start = Arrays.copyOf(LINE_START, LINE_START.length + 6 * raw.length);
    int at = LINE_START.length;
    for (byte b : raw) {
      at = escape(b, start, at);
    }
    return Arrays.copyOf(start, at);
  }

  /** The text from the name's closing quote up to the first value. */
  private void encodeLabels(Labels source) {
    int length = source.encodedLength();
    byte[] raw = rawLabels.reserve(length + Long.BYTES);
    source.encodeTo(raw, 0);
    labels.size = 0;
    byte[] out = labels.reserve(6 * length + Long.BYTES);
    int at = 0;
    int fields = 0;
    for (int i = 0; i < length; i++, fields++) {
      boolean isValue = (fields & 1) == 1;
      out[at] = '"';
      out[at + 1] = (byte) (isValue ? ':' : ',');
      out[at + 2] = '"';
      at += 3;
      int start = i;
      while (raw[i] != Labels.END) {
        long word = (long) EIGHT_BYTES.get(raw, i);
        int plain = plainBytes(word);
        if (plain == 0) {
          at = escape(raw[i++], out, at);
        } else {
          EIGHT_BYTES.set(out, at, word);
          at += plain;
          i += plain;
        }
      }
      longestLabelValue = Math.max(longestLabelValue, isValue ? i - start : 0);
    }
    mostLabels = Math.max(mostLabels, fields / 2 + 1);
    labels.size = at;
    labels.add(VALUES_START);
  }

  /** How many bytes, from the lowest, neither need an escape nor end a field. */
  private static int plainBytes(long word) {
    long special =
        below(word, ' ')
            | below(word ^ ('"' * ONES), 1)
            | below(word ^ ('\\' * ONES), 1)
            | below(~word, 1);
    return Long.numberOfTrailingZeros(special) >>> 3;
  }

  /** Marks the lowest byte that is under {@code limit}; marks above that one mean nothing. */
  private static long below(long word, int limit) {
    return (word - limit * ONES) & ~word & (ONES << 7);
  }

  private static int escape(byte b, byte[] out, int at) {
    if ((b & 0xE0) != 0 && b != '"' && b != '\\') {
      out[at] = b;
      return at + 1;
    }
    out[at] = '\\';
    if (b >= ' ') {
      out[at + 1] = b;
      return at + 2;
    }
    out[at + 1] = 'u';
    out[at + 2] = '0';
    out[at + 3] = '0';
    out[at + 4] = (byte) ('0' + (b >> 4));
    out[at + 5] = (byte) Character.forDigit(b & 15, 16);
    return at + 6;
  }

  /** Series of one range mostly have the same times, so the text of those that match is kept. */
  private void encodeTimes(Batch.Entry entry, int from, int count) {
    int i = 0;
    while (i < Math.min(count, timeCount) && entry.time(from + i) == encodedTimes[i]) {
      i++;
    }
    times.size = timeStarts[i];
    byte[] out = times.reserve((count - i) * Numbers.ROOM);
    for (int at = times.size; i < count; i++) {
      encodedTimes[i] = entry.time(from + i);
      at = Numbers.writeWhole(encodedTimes[i], out, at);
      out[at++] = ',';
      timeStarts[i + 1] = at;
    }
    timeCount = count;
  }

  private void encodeLine(Batch.Entry entry, int output, byte[] start, int from, int count) {
    int fixed = start.length + labels.size + TIMES_START.length + timeStarts[count];
    byte[] out = text.reserve(fixed + (count + 1) * Numbers.ROOM);
    int at = copy(start, start.length, out, text.size);
    at = copy(labels.array, labels.size, out, at);
    int finite = 0;
    for (int i = 0; i < count; i++) {
      double value = entry.value(output, from + i);
      if (Double.isFinite(value)) {
        at = Numbers.write(value, out, at);
        out[at++] = ',';
        finite++;
      }
    }
    if (finite == 0) {
      return;
    }
    // Each list's closing bracket goes over its last comma.
    at = copy(TIMES_START, TIMES_START.length, out, at - 1);
    at =
        finite == count
            ? copy(times.array, timeStarts[count], out, at)
            : copyTimesOfFinite(entry, output, from, count, at);
    out[at - 1] = ']';
    out[at] = '}';
    out[at + 1] = '\n';
    text.size = at + 2;
  }

  private int copyTimesOfFinite(Batch.Entry entry, int output, int from, int count, int at) {
    int run = 0;
    for (int i = 0; i <= count; i++) {
      if (i == count || !Double.isFinite(entry.value(output, from + i))) {
        int length = timeStarts[i] - timeStarts[run];
        System.arraycopy(times.array, timeStarts[run], text.array, at, length);
        at += length;
        run = i + 1;
      }
    }
    return at;
  }

  private static int copy(byte[] source, int length, byte[] out, int at) {
    System.arraycopy(source, 0, out, at, length);
    return at + length;
  }
}
