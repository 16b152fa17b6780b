package io.tallywatch.config;

import static io.tallywatch.config.Configs.BASE;
import static io.tallywatch.config.Configs.load;
import static io.tallywatch.config.Configs.loadOver;
import static io.tallywatch.config.Configs.messages;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Connection;
import io.tallywatch.core.Query;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.Input;
import io.tallywatch.engine.Schedule;
import io.tallywatch.engine.Watch;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import io.tallywatch.reader.QueryRangeSettings;
import io.tallywatch.writer.PushSettings;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeaningTest {
  private static Schedule.Periodic periodic(String overlay) {
    return (Schedule.Periodic) loadOver(overlay).watches().get(0).schedule();
  }

  @Test
  void aPolicyComesFromTheQueryThenTheModelThenTheReader() {
    List<Watch> watches =
        loadOver(
                """
                settings: {anomaly_score_outside_data_range: 0}
                reader:
                  data_range: ['0', inf]
                  queries:
                    own: {expr: a, data_range: [2, 3], detection_direction: both, min_rel_dev_from_expected: [0, 15]}
                models:
                  n: {data_range: [1, 9], detection_direction: above_expected, min_dev_from_expected: [4],
                      scale: 2, clip_predictions: True, anomaly_score_outside_data_range: 5}
                """)
            .watches();

    Policy ofModel =
        new Policy(
            new Policy.Range(1, 9),
            Policy.Direction.ABOVE_EXPECTED,
            Policy.Sides.both(4),
            Policy.Sides.both(0),
            Policy.Sides.both(2),
            true,
            5);
    assertThat(watches.get(0).inputs().get(0).policy())
        .isEqualTo(
            Policy.DEFAULT
                .withOutsideScore(0)
                .withDataRange(new Policy.Range(0, Double.POSITIVE_INFINITY)));
    assertThat(watches.get(1).inputs())
        .extracting(Input::policy)
        .containsExactly(
            ofModel,
            ofModel
                .withDataRange(new Policy.Range(2, 3))
                .withDirection(Policy.Direction.BOTH)
                .withMinRelativeDeviation(new Policy.Sides(0, 15)));
  }

  @Test
  void aFrozenGroupbyDividesTheSeriesOfATunedModel() {
    Config config =
        loadOver(
            """
            models:
              m: {class: auto, tuned_class_name: peer_outlier,
                  optimization_params: {anomaly_percentage: 0.01, frozen_params: {groupby: [job]}}}
            """);

    assertThat(config.watches().get(0).groupBy()).containsExactly("job");
    assertThat(config.warnings()).isEmpty();
  }

  @Test
  void aQueryOverridesItsReader() {
    List<Input> inputs =
        loadOver(
                """
                reader:
                  tenant_id: multitenant
                  tz: Asia/Tokyo
                  offset: -1m
                  max_points_per_query: 7
                  queries:
                    own: {expr: a, step: 5m, tenant_id: 1:20, tz: Europe/Kyiv, offset: 0s, max_points_per_query: 9}
                """)
            .watches()
            .get(0)
            .inputs();

    assertThat(inputs)
        .containsExactly(
            new Input(
                new Query("up", "up", Duration.ofMinutes(1), null, 7),
                ZoneId.of("Asia/Tokyo"),
                Duration.ofMinutes(-1),
                Policy.DEFAULT),
            new Input(
                new Query("own", "a", Duration.ofMinutes(5), "1:20", 9),
                ZoneId.of("Europe/Kyiv"),
                Duration.ZERO,
                Policy.DEFAULT));
  }

  @Test
  void readerAndWriterGetTheirKeysWithoutAnyFileBeingOpened() {
    Config config =
        loadOver(
            """
            reader: {verify_tls: no/ca, tls_cert_file: no/cert, tls_key_file: no/key, bearer_token_file: no/token,
                     timeout: 1s, fetch_timeout: 2s, query_range_path: /q, latency_offset: 3s, retries: 4, compression: none}
            writer: {class: writer.vm.VmWriter, verify_tls: False, bearer_token: t, tenant_id: 0, import_json_path: /i,
                     connection_retry_attempts: 5, compression: gzip}
            """);

    Connection base = Connection.to("http://localhost:8428");
    Connection reading =
        base.withTls(
                new Connection.Tls(true, Path.of("no/ca"), Path.of("no/cert"), Path.of("no/key")))
            .withAuth(new Connection.BearerFile(Path.of("no/token")))
            .withTimeout(Duration.ofSeconds(2));
    Connection writing =
        base.withTls(new Connection.Tls(false, null, null, null))
            .withAuth(new Connection.Bearer("t"))
            .withTenant("0")
            .withTimeout(Duration.ofSeconds(5));
    assertThat(config.reader())
        .isEqualTo(
            new ReaderSettings.QueryRange(
                new QueryRangeSettings(
                    reading,
                    "/q",
                    List.of(),
                    Duration.ofSeconds(3),
                    4,
                    QueryRangeSettings.Compression.NONE)));
    assertThat(config.writer())
        .isEqualTo(
            new WriterSettings.Import(
                new PushSettings(writing, "/i", 5, PushSettings.Compression.GZIP)));
    assertThat(config.warnings()).isEmpty();
  }

  @Test
  void scrapedValuesOutliveTwoFailedRounds() {
    assertThat(loadOver("writer: {class: scrape}").writer())
        .isEqualTo(new WriterSettings.Scrape(Duration.ofMinutes(5)));
    assertThat(loadOver("{writer: {class: scrape}, schedulers: {s: {infer_every: 1h}}}").writer())
        .isEqualTo(new WriterSettings.Scrape(Duration.ofHours(3)));
    assertThat(loadOver("writer: {class: scrape, expiry: 1m}").writer())
        .isEqualTo(new WriterSettings.Scrape(Duration.ofMinutes(1)));
  }

  @Test
  void missedStepsAreCaughtUpUnlessThatIsTurnedOff() {
    assertThat(periodic("{}").maxCatchUp()).isNull();
    assertThat(periodic("reader: {query_last_seen_max_lookback: 2h}").maxCatchUp()).hasHours(2);
    assertThat(periodic("reader: {query_from_last_seen_timestamp: false}").maxCatchUp()).isZero();
  }

  @Test
  void startFromIsReadInTheSchedulersZone() {
    assertThat(periodic("schedulers: {s: {start_from: 20:00, tz: Asia/Tokyo}}").start())
        .isEqualTo(new Schedule.StartDaily(LocalTime.of(20, 0), ZoneId.of("Asia/Tokyo")));
    assertThat(
            periodic("schedulers: {s: {start_from: 2025-01-01T09:00:00, tz: Asia/Tokyo}}").start())
        .isEqualTo(new Schedule.StartAt(Instant.parse("2025-01-01T00:00:00Z")));
    assertThat(periodic("{}").fitEvery()).hasMinutes(1);
  }

  @Test
  void ofTwoFormsOfATimeTheOneThatIsNotZeroCounts() {
    Config config =
        loadOver(
            """
            schedulers:
              b: {class: backtesting, from_iso: 0001-01-01 00:00:00+00:00, from_s: 1.5, to_iso: 1970-01-02, to_s: 0,
                  fit_window: PT1D, fit_every: P1H, inference_only: true}
            """);

    assertThat(config.watches().get(1).schedule())
        .isEqualTo(
            new Schedule.Backtest(
                new TimeRange(1500, 86_400_000), Duration.ofDays(1), Duration.ofHours(1), true));
    assertThat(config.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2025-05-08T00:00:00Z",
        "2025-05-08",
        "2025-05-08 02:00+02",
        "2025-05-08T05:30:00+0530",
        "2025-05-07T19:00:00.000-05:00",
        "1746662400",
        "1746662400.0"
      })
  void anInstantHasManySpellings(String text) {
    assertThat(Instants.parse(text)).isEqualTo("2025-05-08T00:00:00Z");
  }

  @Test
  void oldFormsGetTheirDefaultAliases() {
    String singular =
        BASE.replace("schedulers:\n  s:", "scheduler:")
            .replace(
                "models:\n  m:\n    class: zscore_online",
                "model: {provide_series: [timestamp, y]}");
    Watch watch =
        load(singular, "reader: {queries: {up: down}}", "reader: {queries: {up: {step: 2m}}}")
            .watches()
            .get(0);

    assertThat(watch.modelAlias()).isEqualTo("default_model");
    assertThat(watch.schedulerAlias()).isEqualTo("default_scheduler");
    assertThat(watch.writtenOutputs()).containsExactlyInAnyOrder("anomaly_score", "y");
    assertThat(watch.inputs().get(0).query())
        .isEqualTo(Query.of("up", "down", Duration.ofMinutes(2)));
  }

  @Test
  void onlyAttachedModelsRun() {
    Config config =
        loadOver(
            "{schedulers: {idle: {class: noop}}, models: {m: {queries: []}, a: {queries: all}, b: {schedulers: [idle]}}}");

    assertThat(config.watches())
        .extracting(watch -> watch.modelAlias() + " " + watch.schedulerAlias())
        .containsExactly("a s");
  }

  @Test
  void theUiPresetNeedsNothingElse() {
    Config config = load("preset: ui:v1.2");

    assertThat(config.watches()).isEmpty();
    assertThat(config.reader()).isEqualTo(new ReaderSettings.Noop());
    assertThat(config.metricFormat().preset()).isEqualTo("ui");
    assertThat(config.server())
        .isEqualTo(
            new ServerSettings(false, new ServerSettings.Address("0.0.0.0", 8490), "", null, null));
    assertThat(loadOver("preset: ui").reader()).isInstanceOf(ReaderSettings.QueryRange.class);
  }

  @Test
  void serverAndLoggersAreNormalised() {
    Config config =
        loadOver(
            """
            server: {addr: '::1', port: '9090', path_prefix: a/b/, access_token_file: no/token}
            monitoring: {pull: }
            settings: {logger_levels: {root: Critical, reader.vm: DEBUG}}
            """);

    assertThat(config.server())
        .isEqualTo(
            new ServerSettings(
                true,
                new ServerSettings.Address("::1", 9090),
                "/a/b",
                new ServerSettings.TokenFile(Path.of("no/token")),
                new ServerSettings.Address("0.0.0.0", 8080)));
    assertThat(config.loggerLevels())
        .isEqualTo(Map.of("tallywatch", Level.ERROR, "tallywatch.reader.vm", Level.DEBUG));
  }

  @Test
  void aConfigRunsFromFileToFile(@TempDir Path folder) throws Exception {
    Path in = Files.writeString(folder.resolve("in.csv"), "t;a;b\n01.02.2025 01:00;1,500;7\n");
    Path out = folder.resolve("out.jsonl");
    Config config =
        load(
            Map.of("IN", in.toString(), "OUT", out.toString()),
            """
            reader: {class: file, date_order: dmy, decimal: comma, value_column: a, tz: Europe/Berlin,
                     sampling_period: 1m, queries: {q: {expr: %{IN}}}}
            scheduler: {class: backtesting, from: 2025-01-31, to: 2025-02-02, fit_window: 1d, fit_every: 9d, inference_only: true}
            model: {provide_series: [y]}
            writer: {class: file, path: %{OUT}, metric_format: {__name__: my_$VAR, for: $QUERY_KEY}}
            """);

    try (Engine engine = config.engine(config.openSource(), config.openSink()).build()) {
      engine.start();
      engine.await();
    }

    assertThat(Files.readAllLines(out))
        .hasSize(2)
        .anySatisfy(
            line ->
                assertThat(line).contains("\"my_y\"", "\"for\":\"q\"", "[1.5]", "[1738368000000]"));
  }

  @Test
  void setPairsHaveTheKeysAndChecksOfAConfig() {
    ModelSettings settings =
        ModelSettings.parse(
            Configs.MODELS,
            null,
            Map.of(
                "min_n_samples_seen", "7", "scale", "[1, 2]", "tz", "Asia/Tokyo", "args.x", "1"));

    assertThat(settings.name()).isEqualTo(Models.DEFAULT);
    assertThat(settings.model().warmupSamples()).isEqualTo(7);
    assertThat(settings.policy()).isEqualTo(Policy.DEFAULT.withScale(new Policy.Sides(1, 2)));
    assertThat(settings.zone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
    assertThat(messages(settings.warnings()))
        .singleElement()
        .asString()
        .startsWith("--set: args.x ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          zscore_online | scale | 0 | --set: scale must be finite and above 0
          zscore_online | scale | [1, | --set scale: not valid YAML
          zscore_online | scale | '' | --set: scale has no value
          zscore_online | a..b | 1 | is not a key
          zscore_online | class | mad_online | --set: class differs from --model
          nothing | scale | 1 | --model: class
          """)
  void badSetPairsAreRefused(String model, String key, String value, String expected) {
    assertThatThrownBy(() -> ModelSettings.parse(Configs.MODELS, model, Map.of(key, value)))
        .isInstanceOf(TallywatchException.class)
        .hasMessageContaining(expected);
  }
}
