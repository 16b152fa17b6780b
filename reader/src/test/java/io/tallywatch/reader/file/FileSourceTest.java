package io.tallywatch.reader.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Source;
import io.tallywatch.core.TimeRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSourceTest {
  private static final TimeRange ALL = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);

  @TempDir Path folder;

  @Test
  void givesThePointsInsideTheRangeWithBothEnds() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "t,h,v\n1,a,1\n2,a,2\n3,a,3\n4,a,4\n9,b,9\n");
    Source source = new FileSource(folder, FileOptions.DEFAULT);

    assertThat(read(source, new TimeRange(2000, 3000))).containsExactly("v{h=\"a\"} [2.0, 3.0]");
    assertThat(read(source, new TimeRange(5000, 6000))).isEmpty();
  }

  @Test
  void readsAFileAgainOnlyWhenItChanges() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "t,v\n1,1\n");
    FileTime written = Files.getLastModifiedTime(file);
    Source source = new FileSource(folder, FileOptions.DEFAULT);
    assertThat(read(source, ALL)).containsExactly("v [1.0]");

    Files.setLastModifiedTime(Files.writeString(file, "t,v\n1,2\n"), written);
    assertThat(read(source, ALL)).containsExactly("v [1.0]");

    Files.writeString(file, "t,v\n1,2\n2,3\n");
    assertThat(read(source, ALL)).containsExactly("v [2.0, 3.0]");

    Files.delete(file);
    assertThat(Fixture.refusal(() -> read(source, ALL))).endsWith("a.csv: no such file");
  }

  private static List<String> read(Source source, TimeRange range) {
    List<String> seen = new ArrayList<>();
    source.read(
        Query.of("q", "a.csv", Duration.ofMinutes(1)),
        range,
        series -> {
          seen.addAll(Fixture.values(List.of(series)));
          // A receiver that reuses the series must not harm the next read.
          series.reset(Labels.EMPTY);
        });
    return seen;
  }
}
