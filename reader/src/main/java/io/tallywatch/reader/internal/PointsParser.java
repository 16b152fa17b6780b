package io.tallywatch.reader.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JsonDoubleParser;
import io.tallywatch.core.Series;
import io.tallywatch.core.TimeRange;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.LongStream;

/** Reads a {@code values} array, allocating nothing for points in the form that servers write. */
final class PointsParser {
  private static final int MAX_SECONDS_DIGITS = 12;
  private static final double MAX_SECONDS = 1e12;
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long[] TENS = LongStream.iterate(1, power -> power * 10).limit(9).toArray();
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final JsonScanner json;
  private final long from;
  private final long to;
  private long previous;
  private long number;

  PointsParser(JsonScanner json, TimeRange kept) {
    this.json = json;
    this.from = kept.from();
    this.to = kept.to();
  }

  void parse(Series series) throws IOException {
    previous = series.size() == 0 ? Long.MIN_VALUE : series.time(series.size() - 1);
    for (boolean more = json.begin('[', ']'); more; more = json.more(']')) {
      json.prefetch();
      if (!compactPoint(series)) {
        anyPoint(series);
      }
    }
  }

  /** Takes a point such as {@code [1700000000.25,"-1.5"]}, or takes nothing and returns false. */
  private boolean compactPoint(Series series) throws IOException {
    byte[] buffer = json.buffer;
    int at = json.position;
    if (buffer[at++] != '[') {
      return false;
    }
    int first = at;
    number = 0;
    at = digits(buffer, at);
    long time = number;
    int digit;
    if (at == first || at - first > MAX_SECONDS_DIGITS) {
      return false;
    }
    time *= 1000;
    if (buffer[at] == '.') {
      at++;
      for (long unit = 100; unit > 0 && (digit = buffer[at] - '0') >= 0 && digit <= 9; at++) {
        time += unit * digit;
        unit /= 10;
      }
    }
    if (buffer[at++] != ',' || buffer[at++] != '"') {
      return false;
    }

    int text = at;
    boolean negative = buffer[at] == '-';
    first = negative ? ++at : at;
    number = 0;
    at = digits(buffer, at);
    int wholeDigits = at - first;
    int decimals = 0;
    if (buffer[at] == '.') {
      first = ++at;
      at = digits(buffer, at);
      decimals = at - first;
    }
    boolean plain =
        buffer[at] == '"' && wholeDigits > 0 && wholeDigits + decimals <= Decimals.MAX_DIGITS;
    double value = plain ? Decimals.toDouble(number, decimals) : Double.NaN;
    value = negative ? -value : value;
    if (Double.isNaN(value)) {
      while (buffer[at] > '"' && buffer[at] != '\\') {
        at++;
      }
      if (buffer[at] != '"') {
        return false;
      }
      value = value(buffer, text, at - text);
    }
    if (buffer[at + 1] != ']') {
      return false;
    }
    json.position = at + 2;
    add(series, time, value);
    return true;
  }

  /** Appends a run of digits to {@link #number}, eight at a time, and returns where it ends. */
  private int digits(byte[] buffer, int at) {
    int count;
    do {
      long word = (long) EIGHT_BYTES.get(buffer, at) ^ ('0' * ONES);
      // A byte is over 9 if its top bit is set, or becomes so by adding 118.
      count = Long.numberOfTrailingZeros((word | (word + 118 * ONES)) & (128 * ONES)) >>> 3;
      // In two shifts, since one of 64 would do nothing.
      word = word << (32 - 4 * count) << (32 - 4 * count);
      word = (word * 10 + (word >>> 8)) & 0x00FF_00FF_00FF_00FFL;
      word = (word * 100 + (word >>> 16)) & 0x0000_FFFF_0000_FFFFL;
      number = number * TENS[count] + ((word * 10_000 + (word >>> 32)) & 0xFFFF_FFFFL);
      at += count;
    } while (count == Long.BYTES);
    return at;
  }

  private void anyPoint(Series series) throws IOException {
    json.expect('[');
    long time = time(json.word());
    json.expect(',');
    byte[] text = json.string().getBytes(UTF_8);
    json.expect(']');
    add(series, time, value(text, 0, text.length));
  }

  private long time(String word) throws IOException {
    try {
      double seconds = JsonDoubleParser.parseDouble(word);
      if (Math.abs(seconds) < MAX_SECONDS) {
        return Math.round(seconds * 1000);
      }
    } catch (NumberFormatException e) {
      throw json.malformed("a time");
    }
    throw json.malformed("a time in seconds");
  }

  private double value(byte[] bytes, int start, int length) throws IOException {
    // VictoriaLogs' min, max and quantile of a field that no entry in the bucket has.
    if (length == 0) {
      return Double.NaN;
    }
    if (length == 3 && bytes[start] == 'N' && bytes[start + 1] == 'a' && bytes[start + 2] == 'N') {
      return Double.NaN;
    }
    int end = start + length;
    if (length >= 3 && bytes[end - 1] == 'f' && bytes[end - 2] == 'n' && bytes[end - 3] == 'I') {
      if (length == 3 || (length == 4 && bytes[start] == '+')) {
        return Double.POSITIVE_INFINITY;
      }
      if (length == 4 && bytes[start] == '-') {
        return Double.NEGATIVE_INFINITY;
      }
    }
    try {
      return JsonDoubleParser.parseDouble(bytes, start, length);
    } catch (NumberFormatException e) {
      throw json.malformed("a numeric value");
    }
  }

  private void add(Series series, long time, double value) throws IOException {
    if (time < previous) {
      throw json.malformed("points in time order");
    }
    previous = time;
    if (from <= time && time <= to) {
      if (series.size() == MatrixParser.MAX_POINTS) {
        throw JsonScanner.overLimit("a series of more than a million points");
      }
      series.add(time, value);
    }
  }
}
