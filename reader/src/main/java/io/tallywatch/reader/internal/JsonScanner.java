package io.tallywatch.reader.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * JSON tokens from a stream, in general and unhurried form.
 *
 * <p>The hot loops read {@link #buffer} directly. A zero byte always follows its content, so they
 * need no test for its end: on any byte that they do not expect, they leave the token to this
 * class, which refills. Eight bytes can be read from any position up to the zero.
 */
final class JsonScanner {
  static final int END_OF_INPUT = -1;
  static final int MAX_STRING_BYTES = 1 << 20;
  private static final int CAPACITY = 64 * 1024;
  private static final int PREFETCH_BYTES = 1024;
  private static final int MAX_WORD_BYTES = 1024;
  private static final int MAX_DEPTH = 100;

  final byte[] buffer = new byte[CAPACITY + Long.BYTES];
  int position;

  private final InputStream in;
  private int limit;
  private long discarded;

  JsonScanner(InputStream in) {
    this.in = in;
  }

  /**
   * Refills early, so that the next tokens lie whole in the buffer. A token that straddles a refill
   * takes a branch that the JIT has never seen, and each new one costs a recompilation.
   */
  void prefetch() throws IOException {
    if (position > CAPACITY - PREFETCH_BYTES) {
      fill();
    }
  }

  /** The next byte that is not white space, which stays unread. */
  int peek() throws IOException {
    byte next = buffer[position];
    return next > ' ' ? next : peekPastSpace();
  }

  private int peekPastSpace() throws IOException {
    for (; position < limit || fill(); position++) {
      int next = buffer[position] & 0xFF;
      if (next != ' ' && next != '\n' && next != '\r' && next != '\t') {
        return next;
      }
    }
    return END_OF_INPUT;
  }

  boolean take(char symbol) throws IOException {
    if (peek() != symbol) {
      return false;
    }
    position++;
    return true;
  }

  void expect(char symbol) throws IOException {
    if (!take(symbol)) {
      throw malformed("'" + symbol + "'");
    }
  }

  /** Takes exactly these bytes, if they are next and already buffered. */
  boolean takeBuffered(byte[] bytes) {
    int end = position + bytes.length;
    if (end > limit || !Arrays.equals(buffer, position, end, bytes, 0, bytes.length)) {
      return false;
    }
    position = end;
    return true;
  }

  /** Opens an object or array, and tells whether it has a first member. */
  boolean begin(char open, char close) throws IOException {
    expect(open);
    return !take(close);
  }

  /** After a member, tells whether another follows. */
  boolean more(char close) throws IOException {
    if (take(',')) {
      return true;
    }
    expect(close);
    return false;
  }

  String key() throws IOException {
    String key = string();
    expect(':');
    return key;
  }

  String string() throws IOException {
    expect('"');
    ByteArrayOutputStream raw = new ByteArrayOutputStream();
    for (int next = read(); next != '"'; next = read()) {
      raw.write(next);
      if (next == '\\') {
        raw.write(read());
      }
      if (raw.size() > MAX_STRING_BYTES) {
        throw overLimit("a string of more than 1 MiB");
      }
    }
    return unescape(raw.toString(UTF_8));
  }

  /** A number or literal, as text. */
  String word() throws IOException {
    peek();
    int length = 0;
    while ((position + length < limit || fill()) && isWordByte(buffer[position + length])) {
      if (++length > MAX_WORD_BYTES) {
        throw malformed("a shorter number");
      }
    }
    position += length;
    if (length == 0 || position == limit) {
      throw malformed("a value");
    }
    return new String(buffer, position - length, length, ISO_8859_1);
  }

  void skipValue() throws IOException {
    skipValue(0);
  }

  private void skipValue(int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw overLimit("JSON nested more than %d deep".formatted(MAX_DEPTH));
    }
    switch (peek()) {
      case '"' -> string();
      case '[' -> {
        for (boolean more = begin('[', ']'); more; more = more(']')) {
          skipValue(depth + 1);
        }
      }
      case '{' -> {
        for (boolean more = begin('{', '}'); more; more = more('}')) {
          key();
          skipValue(depth + 1);
        }
      }
      default -> word();
    }
  }

  TallywatchException malformed(String expected) throws IOException {
    long offset = discarded + position;
    String problem =
        peek() == END_OF_INPUT
            ? "cut its reply short after %d bytes".formatted(offset)
            : "sent a malformed reply: expected %s at byte %d".formatted(expected, offset);
    return new TallywatchException(
        ErrorKind.BAD_REPLY, problem + "; check the server's log and any proxy in between");
  }

  static TallywatchException overLimit(String what) {
    return new TallywatchException(
        ErrorKind.LIMIT_EXCEEDED,
        "sent %s, which is over the limit; narrow the query".formatted(what));
  }

  private String unescape(String text) throws IOException {
    if (text.indexOf('\\') < 0) {
      return text;
    }
    StringBuilder out = new StringBuilder(text.length());
    int i = 0;
    while (i < text.length()) {
      char c = text.charAt(i++);
      if (c != '\\') {
        out.append(c);
        continue;
      }
      char code = text.charAt(i++);
      int simple = "\"\\/bfnrt".indexOf(code);
      if (simple >= 0) {
        out.append("\"\\/\b\f\n\r\t".charAt(simple));
      } else if (code == 'u' && isHex(text, i, i + 4)) {
        out.append((char) HexFormat.fromHexDigits(text, i, i + 4));
        i += 4;
      } else {
        throw malformed("a valid escape in the string that ends");
      }
    }
    return out.toString();
  }

  private static boolean isHex(String text, int from, int to) {
    return to <= text.length() && text.substring(from, to).chars().allMatch(HexFormat::isHexDigit);
  }

  private static boolean isWordByte(byte b) {
    return Character.isLetterOrDigit(b) || b == '-' || b == '+' || b == '.';
  }

  private int read() throws IOException {
    if (position == limit && !fill()) {
      throw malformed("more");
    }
    return buffer[position++] & 0xFF;
  }

  /** Moves the unread bytes to the front and adds more; false at the end of the input. */
  private boolean fill() throws IOException {
    System.arraycopy(buffer, position, buffer, 0, limit - position);
    discarded += position;
    limit -= position;
    position = 0;
    int before = limit;
    // A token that straddles a refill takes the slow path, so refills should be few.
    limit += in.readNBytes(buffer, limit, CAPACITY - limit);
    buffer[limit] = 0;
    return limit > before;
  }
}
