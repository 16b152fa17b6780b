package io.tallywatch.reader.file;

import static io.tallywatch.reader.file.Fixture.read;
import static io.tallywatch.reader.file.Fixture.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.Series;
import io.tallywatch.testkit.Shared;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeriesFilesTest {
  @TempDir Path folder;

  @Test
  void whatIsNoDataFileIsCalledWhatItIs() throws IOException {
    byte[] junk = new byte[4096];
    new Random(1).nextBytes(junk);
    byte[] gzip = Fixture.gzip("1704200700,1~".repeat(20_000));
    Path missing = folder.resolve("missing.csv");

    assertThat(refusal(() -> read(""))).endsWith("the file is empty");
    assertThat(refusal(() -> read(junk, FileOptions.DEFAULT))).contains("not UTF-8 text");
    assertThat(refusal(() -> read("PK\3\4[Content_Types].xml"))).contains("save it as CSV");
    for (int length : new int[] {3, gzip.length / 2, gzip.length - 1}) {
      assertThat(refusal(() -> read(Arrays.copyOf(gzip, length), FileOptions.DEFAULT)))
          .contains("gzip data is cut short");
    }
    assertThat(refusal(() -> SeriesFiles.read(folder, FileOptions.DEFAULT))).contains("directory");
    assertThat(refusal(() -> SeriesFiles.read(missing, FileOptions.DEFAULT)))
        .isEqualTo(missing + ": no such file");
  }

  @Test
  void limitsAreStated() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "1704200700,1,2\n".repeat(600));

    assertThat(refusal(() -> SeriesFiles.read(file, FileOptions.DEFAULT, 40_000)))
        .contains("1000 points", "-Xmx");
    assertThat(refusal(() -> read("1704200700" + ",1".repeat(CsvRows.MAX_COLUMNS))))
        .contains("line 1", "100000 columns");
    assertThat(refusal(() -> read("t,v~1704200700," + "1".repeat(CsvRows.MAX_ROW_CHARS + 1))))
        .contains("line 2", "8388608 characters");
  }

  @Test
  void whatIsLeftOutOrLooksWrongIsLogged() {
    List<String> log = new ArrayList<>();
    Logger logger = Logger.getLogger("tallywatch.reader.file");
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            log.add(entry.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    logger.addHandler(handler);
    try {
      read("time,v,note~1704200700,1,deploy~1704200700,2,~Total,3");
      read("t,host,v~1704200700,db,1~1704200760,DB,2");
      read(
          IntStream.range(0, 20)
              .mapToObj(i -> "1704200700,id%d,1~".formatted(i))
              .collect(Collectors.joining()));
      read(
          "{\"metric\":{},\"values\":[1],\"timestamps\":[1]}",
          FileOptions.DEFAULT.withTimeColumn("t"));
    } finally {
      logger.removeHandler(handler);
    }

    assertThat(String.join("\n", log))
        .contains("column 'note' is left out", "line 4 is left out", "1 of the 2 rows")
        .contains("v{host=\"db\"} and v{host=\"DB\"}", "20 of the 20 series")
        .contains("--time-column (reader key time_column) has no effect");
  }

  @Test
  void everyRowOfTheDetectionDataIsRead() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Shared.path("data/detection"))) {
      files = all.filter(file -> file.toString().endsWith(".csv.gz")).toList();
    }
    assertThat(files).isNotEmpty();
    for (Path file : files) {
      List<Point> expected;
      try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
        expected =
            new String(in.readAllBytes(), UTF_8)
                .lines()
                .skip(1)
                .map(Point::parse)
                .sorted(Comparator.comparingLong(Point::time))
                .toList();
      }

      List<Series> all = SeriesFiles.read(file, FileOptions.DEFAULT);

      assertThat(all).hasSize(1);
      Series series = all.get(0);
      assertThat(
              IntStream.range(0, series.size())
                  .mapToObj(i -> new Point(series.time(i), series.value(i)))
                  .toList())
          .as("%s", file)
          .isEqualTo(expected);
    }
  }

  private record Point(long time, double value) {
    static Point parse(String line) {
      String time = line.substring(0, line.indexOf(','));
      return new Point(
          time.contains("-")
              ? Instant.parse(time.replace(' ', 'T') + "Z").toEpochMilli()
              : Long.parseLong(time) * 1000,
          Double.parseDouble(line.substring(time.length() + 1)));
    }
  }
}
