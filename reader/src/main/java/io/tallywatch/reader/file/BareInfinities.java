package io.tallywatch.reader.file;

import java.io.IOException;
import java.io.Reader;

/**
 * Respells the unquoted {@code +Inf} and {@code -Inf} that VictoriaMetrics 1.79 exports as {@code
 * +INF} and {@code -INF}, which the JSON parser knows. Text in quotes stays as it is.
 */
final class BareInfinities extends Reader {
  private final Reader in;
  private boolean quoted;
  private boolean escaped;
  private char previous;
  private int letters;

  BareInfinities(Reader in) {
    this.in = in;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    for (int i = offset; i < offset + count; i++) {
      char c = buffer[i];
      if (quoted) {
        // A line's end also closes a lone quote in a comment.
        quoted = c != '\n' && (escaped || c != '"');
        escaped = quoted && !escaped && c == '\\';
      } else if (letters > 0 && c == "Infinity ".charAt(letters) && c != ' ') {
        buffer[i] = letters++ < 3 ? Character.toUpperCase(c) : ' ';
      } else {
        quoted = c == '"';
        letters = c == 'I' && (previous == '+' || previous == '-') ? 1 : 0;
      }
      previous = c;
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
