package io.tallywatch.writer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.compress.snappy.SnappyCompressor;
import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the body of a remote write 1.0 request. Reuse it; it is not thread-safe.
 *
 * <pre>
 * WriteRequest {1: TimeSeries...}      TimeSeries {1: Label..., 2: Sample...}
 * Label {1: name, 2: value}            Sample {1: double, 2: milliseconds}
 * </pre>
 */
public final class RemoteWriteEncoder {
  /** The most that a sample takes. */
  public static final int SAMPLE_BYTES = 22;

  private static final byte FIRST_MESSAGE = 1 << 3 | 2;
  private static final byte SECOND_MESSAGE = 2 << 3 | 2;
  private static final byte FIRST_DOUBLE = 1 << 3 | 1;
  private static final byte SECOND_VARINT = 2 << 3;
  private static final byte[] NAME = Labels.NAME.getBytes(UTF_8);
  private static final VarHandle DOUBLE =
      MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

  private final SnappyCompressor snappy = new SnappyCompressor();
  private final Bytes request = new Bytes();
  private final Bytes compressed = new Bytes();
  private final Bytes rawLabels = new Bytes();
  private final Bytes labels = new Bytes();
  private final Bytes samples = new Bytes();
  private final Map<String, byte[]> nameLabels = new HashMap<>();
  private @Nullable Labels encodedLabels;
  private int placeOfName;
  private @Nullable String oddName;

  /** Begins another request. */
  public void clear() {
    request.size = 0;
    if (nameLabels.size() > 1000) {
      nameLabels.clear();
    }
  }

  /** Adds an output's finite values at the points {@code [from, to)}, and returns their number. */
  public int add(Batch.Entry entry, int output, int from, int to) {
    int count = encodeSamples(entry, output, from, to);
    if (count > 0) {
      if (!entry.labels().equals(encodedLabels)) {
        encodeLabels(entry.labels());
      }
      byte[] name =
          nameLabels.computeIfAbsent(entry.names().get(output), RemoteWriteEncoder::nameLabel);
      addHeader(request, FIRST_MESSAGE, labels.size + name.length + samples.size);
      request.add(labels.array, 0, placeOfName);
      request.add(name);
      request.add(labels.array, placeOfName, labels.size);
      request.add(samples.array, 0, samples.size);
    }
    return count;
  }

  /** The request as a Snappy block, valid until the next call. */
  public ByteBuffer compress() {
    byte[] out = compressed.reserve(snappy.maxCompressedLength(request.size));
    return ByteBuffer.wrap(
        out, 0, snappy.compress(request.array, 0, request.size, out, 0, out.length));
  }

  private int encodeSamples(Batch.Entry entry, int output, int from, int to) {
    samples.size = 0;
    byte[] out = samples.reserve((to - from) * SAMPLE_BYTES);
    int at = 0;
    int count = 0;
    for (int i = from; i < to; i++) {
      double value = entry.value(output, i);
      if (Double.isFinite(value)) {
        out[at] = SECOND_MESSAGE;
        out[at + 2] = FIRST_DOUBLE;
        DOUBLE.set(out, at + 3, value);
        out[at + 11] = SECOND_VARINT;
        int end = writeVarint(entry.time(i), out, at + 12);
        out[at + 1] = (byte) (end - at - 2);
        at = end;
        count++;
      }
    }
    samples.size = at;
    return count;
  }

  private void encodeLabels(Labels source) {
    int length = source.encodedLength();
    byte[] raw = rawLabels.reserve(length);
    source.encodeTo(raw, 0);
    labels.size = 0;
    placeOfName = 0;
    for (int name = 0; name < length; ) {
      int nameEnd = end(raw, name);
      int valueEnd = end(raw, nameEnd + 1);
      if (oddName == null && !isClassic(raw, name, nameEnd)) {
        oddName = new String(raw, name, nameEnd - name, UTF_8);
      }
      addLabel(labels, raw, name, nameEnd, raw, nameEnd + 1, valueEnd);
      if (Arrays.compareUnsigned(raw, name, nameEnd, NAME, 0, NAME.length) < 0) {
        placeOfName = labels.size;
      }
      name = valueEnd + 1;
    }
    encodedLabels = source;
  }

  /** The first label name so far that Prometheus 2 does not allow. */
  public @Nullable String oddName() {
    return oddName;
  }

  private static boolean isClassic(byte[] raw, int from, int to) {
    for (int i = from; i < to; i++) {
      int letter = raw[i] | 0x20;
      boolean digit = i > from && raw[i] >= '0' && raw[i] <= '9';
      if (!digit && raw[i] != '_' && (letter < 'a' || letter > 'z')) {
        return false;
      }
    }
    return true;
  }

  private static int end(byte[] raw, int at) {
    while (raw[at] != Labels.END) {
      at++;
    }
    return at;
  }

  private static byte[] nameLabel(String name) {
    Bytes label = new Bytes();
    byte[] value = name.getBytes(UTF_8);
    addLabel(label, NAME, 0, NAME.length, value, 0, value.length);
    return Arrays.copyOf(label.array, label.size);
  }

  private static void addLabel(
      Bytes out, byte[] name, int nameFrom, int nameTo, byte[] value, int valueFrom, int valueTo) {
    addHeader(out, FIRST_MESSAGE, fieldSize(nameTo - nameFrom) + fieldSize(valueTo - valueFrom));
    addHeader(out, FIRST_MESSAGE, nameTo - nameFrom);
    out.add(name, nameFrom, nameTo);
    addHeader(out, SECOND_MESSAGE, valueTo - valueFrom);
    out.add(value, valueFrom, valueTo);
  }

  private static int fieldSize(int length) {
    int varintBytes = (Integer.SIZE - Integer.numberOfLeadingZeros(length | 1) + 6) / 7;
    return 1 + varintBytes + length;
  }

  private static void addHeader(Bytes out, byte tag, int length) {
    byte[] array = out.reserve(6);
    array[out.size] = tag;
    out.size = writeVarint(length, array, out.size + 1);
  }

  private static int writeVarint(long value, byte[] out, int at) {
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      out[at++] = (byte) (value | 0x80);
    }
    out[at] = (byte) value;
    return at + 1;
  }
}
