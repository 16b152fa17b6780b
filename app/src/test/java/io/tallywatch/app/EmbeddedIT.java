package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.Shared;
import io.tallywatch.testkit.VictoriaMetrics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs examples/embedded as it is written. */
class EmbeddedIT {
  private static final Path EXAMPLE = Shared.projectRoot().resolve("examples/embedded");

  @TempDir Path folder;

  @Test
  void itDetectsResumesRatesPushesAndEndsByItself() throws Exception {
    Files.copy(EXAMPLE.resolve("tallywatch.yaml"), folder.resolve("tallywatch.yaml"));
    double[] oneGibibyte = new double[1_200];
    Arrays.fill(oneGibibyte, 1 << 30);
    Map<String, String> labels = Map.of("__name__", "process_resident_memory_bytes", "job", "shop");
    long start = (Instant.now().getEpochSecond() - 900) * 1_000;

    try (VictoriaMetrics server = VictoriaMetrics.start()) {
      server.importSeries(List.of(RawSeries.of(labels, start, 1_000, oneGibibyte)));
      List<String> command =
          List.of(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-cp",
              Program.JAR.toString(),
              EXAMPLE.resolve("src/main/java/example/Embedded.java").toString(),
              server.url(),
              "state");
      String out = new Program(folder, Map.of(), command).finish().succeeded();

      assertThat(out).contains("shop_stages_total{kind=\"FIT\"} 1.0", "shop owes 0.0");
      assertThat(out.lines().filter(line -> line.startsWith("scored up to"))).hasSize(2);
      assertThat(out.lines().filter(line -> line.contains("anomalous")))
          .hasSize(4)
          .contains("{till=\"3\"} is anomalous at second 5003");
      assertThat(server.export("anomaly_score").get(0).times()).doesNotHaveDuplicates();
    }
  }
}
