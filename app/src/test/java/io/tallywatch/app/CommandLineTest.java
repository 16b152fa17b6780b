package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.testkit.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  @TempDir Path folder;
  private Path config;

  @BeforeEach
  void writeConfig() throws IOException {
    String reader =
        "{datasource_url: 'http://vm.invalid', bearer_token: s3cret, sampling_period: 1m, queries: {größe: {expr: up}}}";
    config = Configs.write(folder, reader, Configs.LIVE, Configs.ZSCORE, Configs.NOWHERE);
  }

  private Outcome line(String words) {
    return InProcess.run((Object[]) words.replace("FILE", config.toString()).split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "check FILE",
        "--loggerLevel DEBUG check FILE",
        "FILE --dryRun",
        "-dryRun FILE",
        "run --dryRun true FILE",
        "--dryRun --watch FILE -configCheckInterval=5s",
        "dryRun=1 loggerLevel=ERROR FILE",
        "--dryRun --watch=false -log_level=warning FILE",
        "--dryRun --watch 0 -- FILE"
      })
  void everyFormOfAFlagIsRead(String words) {
    Outcome outcome = line(words);

    assertThat(outcome.succeeded()).containsPattern("s +m +größe +1m +every 1s").contains("valid.");
    assertThat(outcome.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "--dryRun -config.check.interval 5s FILE, has no effect without --watch",
    "--dryRun --license=s3cret FILE, needs no licence",
    "--dryRun --license.forceOffline FILE, needs no licence"
  })
  void flagsThatDoNothingAreNamed(String words, String remark) {
    Outcome outcome = line(words);

    assertThat(outcome.succeeded()).contains("valid");
    assertThat(outcome.err()).contains(remark).doesNotContain("s3cret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "detcet x.csv | did you mean 'detect'",
        "check --stirct FILE | did you mean '--strict'",
        "check --out x FILE | check has no flag --out",
        "check FILE --listen | --listen needs a value",
        "check FILE --listen 8490 | HOST:PORT",
        "check FILE --watch=maybe | true, false",
        "check FILE --log-level loud | DEBUG, INFO",
        "check FILE --log-format xml | TEXT, JSON",
        "check FILE --watch --configCheckInterval 1ms | 100ms or more",
        "check absent.yaml | absent.yaml: no such file",
        "check | no vmanomaly.yaml here",
        "demo extra | extra",
        "rate FILE --month 2025-06 | rates nothing",
        "detect | either FILE",
        "detect x.csv --since 1d | --since goes only with --url",
        "detect x.csv --step soon | a duration such as",
        "detect x.csv --tz Mars | --tz must be",
        "detect x.csv --model zscore_onlin | did you mean 'zscore_online'",
        "detect x.csv --model zscore_online --set z_threshold=-1 | z_threshold",
        "detect x.csv --set provide_series=[yhut] | did you mean 'yhat'",
        "detect x.csv --set provide_series=[silence] | cannot give 'silence'; use run",
        "detect --url http://vm.invalid | needs --query",
        "detect --url http://vm.invalid --query up --decimal comma | goes only with files",
        "detect --url http://vm.invalid --query up --password x | needs --user"
      })
  void badUsageGetsOneMessage(String words, String message) {
    line(words).failedWith(2, message);
  }

  @Test
  void aMistypedFlagsValueIsNotEchoed() {
    assertThat(line("detect --pasword=s3cret").err())
        .contains("--password")
        .doesNotContain("s3cret");
  }

  @Test
  void checkShowsTheShardAndOnlyItsJobs() {
    Function<String, String> check =
        member ->
            InProcess.with(
                    Map.of("VMANOMALY_MEMBERS_COUNT", "2", "VMANOMALY_MEMBER_NUM", member),
                    "check",
                    config)
                .succeeded();

    assertThat(check.apply("0")).contains("shard 0 of 2", "größe");
    assertThat(check.apply("pod-1")).contains("shard 1 of 2", "no jobs").doesNotContain("größe");
    assertThat(line("check FILE").succeeded()).doesNotContain("shard");
  }

  @Test
  void restoreStateNeedsAFolder() throws IOException {
    Files.writeString(config, "settings: {restore_state: true}\n", StandardOpenOption.APPEND);
    Path data = folder.resolve("data");

    line("run FILE").failedWith(2, "restore_state", "--data-dir", "VMANOMALY_MODEL_DUMPS_DIR");
    line("check --strict FILE").failedWith(2, "restore_state");
    line("check --strict FILE --data-dir " + data).succeeded();
    InProcess.with(Map.of("VMANOMALY_MODEL_DUMPS_DIR", "" + data), "check", "--strict", config)
        .succeeded();
    assertThat(data).doesNotExist();
  }

  @Test
  void strictTurnsAWarningIntoAnError() throws IOException {
    Files.writeString(config, "settings: {n_wrokers: 2}\n", StandardOpenOption.APPEND);

    assertThat(line("check FILE").succeeded()).contains("with 1 warning");
    line("check --strict FILE").failedWith(2, config + ":5", "n_workers");
  }

  @Test
  void theOutputSpecHasNoSecretAndNeverReplacesAConfig() {
    Path spec = folder.resolve("spec.yaml");

    InProcess.run(config, "--dryRun", "--outputSpec", spec).succeeded();

    assertThat(spec).content().contains("zscore_online").doesNotContain("s3cret");
    line("check FILE --outputSpec FILE").failedWith(2, "would overwrite");
  }

  @Test
  void onlyDebugShowsAStackTrace() {
    assertThat(line("check absent.yaml --log-level debug").err()).contains("at io.tallywatch.");
  }

  @Test
  void controlCharactersCannotBreakAMessage() {
    InProcess.run("check", "a\nb\033.yaml").failedWith(2, "a\\nb\\u001b.yaml");
  }

  @Test
  void helpAndVersionGoToStandardOutput() {
    assertThat(line("-h").succeeded()).contains("demo", "run", "check", "detect", "rate", "report");
    assertThat(line("detect --help").succeeded()).contains("--date-order", "--bearer-token-file");
    assertThat(line("--version").succeeded())
        .matches("tallywatch \\d+\\.\\d+\\S* \\(build \\w\\S*\\)\\s+");
  }

  @Test
  void theDemosBillIsQuantityTimesPrice() {
    Outcome demo = InProcess.run("demo");
    Matcher row =
        Pattern.compile("research +gpu +([\\d,.]+) +GPU-Hours +([\\d,.]+) +USD")
            .matcher(demo.succeeded());

    assertThat(row.find()).as(demo.out()).isTrue();
    BigDecimal hours = new BigDecimal(row.group(1).replace(",", ""));
    // About 5 GPUs for 14 days, and the runaway job.
    assertThat(hours.intValue()).isBetween(1600, 2000);
    assertThat(hours.multiply(new BigDecimal("2.40")))
        .isEqualByComparingTo(row.group(2).replace(",", ""));
    assertThat(demo.err()).isEmpty();
  }

  @Test
  void theDemoFindsWhatWasPlantedWhateverTheNoise() {
    List<String> reports =
        Stream.of(2, 3, 3).map(seed -> InProcess.run("demo", "--seed", seed).succeeded()).toList();

    assertThat(reports)
        .allSatisfy(
            report ->
                assertThat(report)
                    .contains("Found 5 of 5 planted", "false alarm")
                    .doesNotContain("missed"));
    assertThat(reports.get(1)).isEqualTo(reports.get(2)).isNotEqualTo(reports.get(0));
  }
}
