package io.tallywatch.reader.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Series;
import io.tallywatch.core.TallywatchException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.function.Executable;

/** Reads text as a file. In fixtures, ~ ends a line. */
final class Fixture {
  private Fixture() {}

  static List<Series> read(String text) {
    return read(text, FileOptions.DEFAULT);
  }

  static List<Series> read(String text, FileOptions options) {
    return read(bytes(text), options);
  }

  static List<Series> read(byte[] bytes, FileOptions options) {
    try {
      Path file = Files.createTempFile("series", ".data");
      try {
        return SeriesFiles.read(Files.write(file, bytes), options);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] bytes(String text) {
    return text.replace('~', '\n').getBytes(UTF_8);
  }

  static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(bytes(text));
    }
    return bytes.toByteArray();
  }

  static String refusal(Executable reading) {
    TallywatchException e = assertThrows(TallywatchException.class, reading);
    assertThat(e.kind()).isEqualTo(ErrorKind.BAD_INPUT);
    assertThat(e.getMessage()).doesNotContain("\n");
    return e.getMessage();
  }

  /** The points of the only series, such as {@code 2024-01-02T13:05:00Z=1.0}. */
  static List<String> points(List<Series> all) {
    assertThat(all).hasSize(1);
    Series series = all.get(0);
    return IntStream.range(0, series.size())
        .mapToObj(i -> Instant.ofEpochMilli(series.time(i)) + "=" + series.value(i))
        .toList();
  }

  /** Each series' labels and values, such as {@code up [1.0, 2.0]}. */
  static List<String> values(List<Series> all) {
    return all.stream()
        .map(s -> s.labels() + " " + IntStream.range(0, s.size()).mapToObj(s::value).toList())
        .toList();
  }
}
