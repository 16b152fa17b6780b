package io.tallywatch.reader.file;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A plain or gzipped text file that can be read more than once, and messages that name it. */
record TextFile(Path path, Charset charset) {
  /** What the decoder puts in place of bytes that the charset does not have. */
  static final char UNDECODED = 0xFFFD;

  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final int BUFFER = 1 << 16;
  private static final int MAX_QUOTED = 60;

  Reader open() throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(path), BUFFER);
    try {
      in.mark(2);
      boolean gzipped = in.read() == 0x1F && in.read() == 0x8B;
      in.reset();
      if (gzipped) {
        in = new GZIPInputStream(in, BUFFER);
      }
      Reader reader = new BufferedReader(new InputStreamReader(in, charset));
      reader.mark(1);
      if (reader.read() != BYTE_ORDER_MARK) {
        reader.reset();
      }
      return reader;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The start of the text. Refuses whatever is no text file, saying what it is instead. */
  String head() throws IOException {
    if (Files.isDirectory(path)) {
      throw error("this is a directory; name the files in it");
    }
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw error("a pipe or device cannot be read twice; save the data to a file first");
    }
    CharBuffer buffer = CharBuffer.allocate(BUFFER);
    try (Reader reader = open()) {
      int read = 0;
      while (read >= 0 && buffer.hasRemaining()) {
        read = reader.read(buffer);
      }
    }
    String head = buffer.flip().toString();
    if (head.isBlank() && head.length() < BUFFER) {
      throw error("the file is empty");
    }
    if (head.startsWith("PK\3\4")) {
      throw error("this is an Excel workbook or a zip archive; save it as CSV, or unpack it");
    }
    long controls = head.chars().filter(c -> c < '\t' || (c > '\r' && c < ' ' && c != 27)).count();
    if (controls * 20 > head.length()) {
      throw error(
          "this is not %s text; give a CSV or JSON-line file, or, if it is UTF-16, use %s"
              .formatted(charset, Option.ENCODING.with("UTF-16")));
    }
    return head;
  }

  TallywatchException error(String message) {
    return new TallywatchException(ErrorKind.BAD_INPUT, path + ": " + message);
  }

  TallywatchException error(long line, String message) {
    return new TallywatchException(ErrorKind.BAD_INPUT, path + ", line " + line + ": " + message);
  }

  TallywatchException error(IOException cause) {
    String message;
    if (cause instanceof NoSuchFileException) {
      message = "no such file";
    } else if (cause instanceof AccessDeniedException) {
      message = "no permission to read it";
    } else if (cause instanceof EOFException || cause instanceof ZipException) {
      message = "the gzip data is cut short or damaged; copy or export the file again";
    } else {
      message = "cannot be read: " + cause.getMessage();
    }
    return new TallywatchException(ErrorKind.BAD_INPUT, path + ": " + message, cause);
  }

  void warn(String message) {
    System.getLogger("tallywatch.reader.file")
        .log(System.Logger.Level.WARNING, path + ": " + message);
  }

  /** What to say about text that holds {@link #UNDECODED}. */
  String notInCharset(String text) {
    return "%s is not %s text; name the file's encoding, such as %s"
        .formatted(quote(text), charset, Option.ENCODING.with("windows-1252"));
  }

  /** A file's text as a message may show it: short, on one line, with no terminal controls. */
  static String quote(String text) {
    String shown = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    return "'" + shown.replaceAll("\\p{Cc}", " ") + "'";
  }
}
