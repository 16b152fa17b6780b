package io.tallywatch.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.Shared;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the manual's Java as it is written, each example in a JVM of its own. */
class ManualExamplesTest {
  private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\n(.*?)```");
  private static final String PROGRAM =
      """
      import io.tallywatch.core.*;
      import io.tallywatch.engine.*;
      import io.tallywatch.ledger.*;
      import io.tallywatch.models.*;
      import io.tallywatch.rating.*;
      import io.tallywatch.rating.ledger.*;
      import io.tallywatch.reader.*;
      import io.tallywatch.writer.*;
      import java.io.*;
      import java.math.*;
      import java.time.*;
      import java.util.*;

      public class Example {
        public static void main(String[] args) throws Exception {
          Set<Thread> before = Thread.getAllStackTraces().keySet();
          %s
          Set<Thread> left = new HashSet<>(Thread.getAllStackTraces().keySet());
          left.removeAll(before);
          System.out.println("threads left: " + left);
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void theFirstExampleWritesScoresAndLeavesNoThread() throws Exception {
    try (VictoriaMetrics server = VictoriaMetrics.start()) {
      long start = (System.currentTimeMillis() / 60_000 - 200) * 60_000;
      double[] values = new Random(1).doubles(100).toArray();
      values[70] = 9;
      server.importSeries(
          List.of(RawSeries.of(Map.of("__name__", "node_load1"), start, 60_000, values)));

      String output = run(examples().get(0).replace("http://localhost:8428", server.url()));

      assertThat(output.lines()).containsExactly("0.0", "threads left: []");
      RawSeries scores = server.export("anomaly_score{for=\"load\"}").get(0);
      assertThat(scores.times().get(70)).isEqualTo(start + 70 * 60_000);
      assertThat(scores.values().get(70)).isGreaterThan(5);
    }
  }

  @Test
  void theEmbeddingExamplesDoWhatTheySay() throws Exception {
    List<String> examples = examples();

    assertThat(examples).hasSize(4);
    assertThat(run(examples.get(1)))
        .contains("queue=\"orders\"", "} anomaly_score 0.", "threads left: []");
    assertThat(run(examples.get(2))).startsWith("2.5\n");
  }

  @Test
  void theRatingExamplePrintsABillAndLeavesNoThread() throws Exception {
    try (VictoriaMetrics server = Cloud.serve()) {
      String example = examples().get(3);

      assertThat(run(example.replace("http://localhost:8428", server.url())))
          .contains("a owes 30.00", "c owes 90.00")
          // The JVM's own, since SQLite's driver runs a command to learn the platform.
          .containsPattern("threads left: \\[(Thread\\[[^]]*process reaper[^]]*])?]");
    }
  }

  private static List<String> examples() throws IOException {
    String text = Files.readString(Shared.projectRoot().resolve("docs/embedding.md"));
    return JAVA_BLOCK.matcher(text).results().map(block -> block.group(1)).toList();
  }

  private String run(String example) throws IOException, InterruptedException {
    Path source = Files.writeString(folder.resolve("Example.java"), PROGRAM.formatted(example));
    Path errors = folder.resolve("errors");
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process process =
        new ProcessBuilder(
                java.toString(), "-cp", System.getProperty("java.class.path"), source.toString())
            .redirectError(errors.toFile())
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
    return output;
  }
}
