package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.config.Config;
import io.tallywatch.config.ConfigFiles;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.core.Source;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.JobStatus;
import io.tallywatch.models.Models;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Opens the data folder that each release wrote through scripts/keep-release. If this fails, mend
 * the code: never write a folder again.
 */
class ReleasedDataIT {
  @TempDir Path folder;

  static List<Path> releases() throws IOException {
    try (Stream<Path> all =
        Files.list(Shared.projectRoot().resolve("app/src/test/resources/releases"))) {
      return all.filter(Files::isDirectory).toList();
    }
  }

  private void copy(Path release) throws IOException {
    try (Stream<Path> files = Files.walk(release)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(release.relativize(file)));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void theLedgerGivesTheSamePointsAndStatements(Path release) throws Exception {
    copy(release);
    String points = Files.readString(release.resolve("points.csv"));
    String month = points.replaceFirst("(?s).*?,(\\d{4}-\\d\\d)-01.*", "$1");

    String report = "report config.yaml --data-dir data --from %s --to 2200 --explain --format csv";
    assertThat(run(report.formatted(month))).isEqualTo(points).contains("GPU-Hours");
    run("close %s config.yaml --data-dir data --out again".formatted(month));
    try (Stream<Path> statements = Files.list(release.resolve("statements/" + month))) {
      assertThat(statements)
          .isNotEmpty()
          .allSatisfy(
              old ->
                  assertThat(folder.resolve("again/" + month).resolve(old.getFileName()))
                      .hasSameTextualContentAs(old));
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void theModelsResumeWithNoFit(Path release) throws Exception {
    copy(release);
    Config config =
        new ConfigLoader(Map.of(), Models.load())
            .load(ConfigFiles.read(List.of(folder.resolve("config.yaml"))));
    Source none = (query, range, receiver) -> {};

    try (Engine engine =
        config.engine(none, batch -> {}).checkpoints(folder.resolve("data/checkpoints")).build()) {
      engine.start();

      // With no data, a detector can only have come from the checkpoint.
      Eventually.holds(
          () ->
              assertThat(engine.status().get(0).units())
                  .map(JobStatus.UnitStatus::detectors)
                  .containsExactly(2L, 2L));
      assertThat(engine.status().get(0).checkpoints().setAside()).isZero();
    }
  }

  private String run(String line) throws IOException, InterruptedException {
    return Program.run(folder, (Object[]) line.split(" ")).succeeded();
  }
}
