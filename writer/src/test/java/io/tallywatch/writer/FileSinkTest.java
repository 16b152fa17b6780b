package io.tallywatch.writer;

import static io.tallywatch.writer.Samples.batch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest {
  private static final long START = 1_700_000_000_000L;

  @TempDir Path folder;

  @Test
  void jsonLinesCanBeImported() throws IOException {
    Path file = folder.resolve("new/folder/scores.jsonl.gz");

    write(file, Samples.withGaps("gaps", START));

    try (VictoriaMetrics vm = VictoriaMetrics.start()) {
      vm.importLines(read(file).getBytes(UTF_8));
      assertThat(vm.export("{__name__=~'gaps.*'}"))
          .isEqualTo(Samples.storedWithGaps("gaps", START));
    }
  }

  @Test
  void linesHoldAtMostTenThousandPoints() throws IOException {
    Path file = folder.resolve("scores.jsonl");

    write(file, batch("a", Labels.EMPTY, START, new double[10_001]));

    assertThat(read(file).lines())
        .hasSize(2)
        .endsWith(
            "{\"metric\":{\"__name__\":\"a\"},\"values\":[0],\"timestamps\":[1700010000000]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"scores.csv", "SCORES.CSV.GZ"})
  void secondRunAppendsUnderTheOneHeader(String name) throws IOException {
    Path file = folder.resolve(name);

    write(file, batch("y", Labels.of("k", "v"), START, 0.5, Double.NaN));
    write(file, batch("y", Labels.EMPTY, START + 250, -2));

    assertThat(read(file))
        .isEqualTo(
            """
            timestamp,name,labels,value
            1700000000,"y","{k=""v""}",0.5
            1700000000.25,"y","{}",-2
            """);
  }

  @Test
  void textStaysTextInASpreadsheet() throws IOException {
    Path file = folder.resolve("scores.csv");

    write(file, batch("=1+1", Labels.of("k", "\",=A1;=A2\t\né"), START, 1));

    assertThat(CsvReader.builder().ofCsvRecord(read(file)).stream().map(CsvRecord::getFields))
        .endsWith(List.of("1700000000", "'=1+1", "{k=\"\\\",=A1\\x3b=A2\\x09\\né\"}", "1"));
  }

  @Test
  void unfinishedLastLineIsKeptApart() throws IOException {
    Path file = Files.writeString(folder.resolve("scores.jsonl"), "{\"metr");

    write(file, batch("a", Labels.EMPTY, START, 1));

    assertThat(read(file)).startsWith("{\"metr\n{\"metric\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.jsonl", "a.jsonl.gz", "a.csv", "a.csv.gz"})
  void fullDiskAndResendLeaveWhatCleanWritesWould(String name) throws IOException {
    Batch first = batch("a", Labels.EMPTY, START, 1);
    Batch second = Samples.many("b", 500, START, 1, 2);
    Path clean = folder.resolve("clean-" + name);
    write(clean, first);
    write(clean, second);
    Path file = folder.resolve(name);
    AtomicLong space = new AtomicLong(500);

    try (Sink sink = new FileSink(file, out -> limited(out, space))) {
      sink.write(first);
      String before = read(file);
      assertThatThrownBy(() -> sink.write(second)).hasMessageContainingAll(name, "No space");
      assertThat(read(file)).isEqualTo(before);
      space.set(Long.MAX_VALUE);
      sink.write(second);
    }

    assertThat(file).hasSameBinaryContentAs(clean);
  }

  @Test
  void noFileIsMadeUntilThereIsAValue() {
    write(folder.resolve("sub/a.csv"), batch("a", Labels.EMPTY, START, Double.NaN));

    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void unusablePathIsNamed() throws IOException {
    Path file = Files.createFile(folder.resolve("plain")).resolve("a.csv");

    assertThatThrownBy(() -> write(file, batch("a", Labels.EMPTY, START, 1)))
        .isInstanceOf(TallywatchException.class)
        .hasMessageContainingAll(file.toString(), "cannot create the folder");
  }

  private static void write(Path file, Batch batch) {
    try (Sink sink = new FileSink(file)) {
      sink.write(batch);
    }
  }

  private static String read(Path file) throws IOException {
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = file.toString().matches("(?i).*gz") ? new GZIPInputStream(raw) : raw) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static OutputStream limited(OutputStream target, AtomicLong space) {
    return new FilterOutputStream(target) {
      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        int fits = (int) Math.min(length, space.get());
        out.write(bytes, from, fits);
        space.addAndGet(-fits);
        if (fits < length) {
          throw new IOException("No space left on device");
        }
      }
    };
  }
}
