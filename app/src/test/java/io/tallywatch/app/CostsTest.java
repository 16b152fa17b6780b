package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.app.cloudkitty.ApiClient;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Loopback;
import io.tallywatch.testkit.Outcome;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Team a holds 4 GPUs at 2.50, and 40 from two hours before the present one. */
class CostsTest {
  @SuppressWarnings("TimeInStaticInitializer") // The service rates up to the real present.
  private static final Instant HOUR = Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.HOURS);

  private static final int HOURS = 9 * 24;
  private static final Instant START = HOUR.minus(HOURS, ChronoUnit.HOURS);

  @TempDir static Path folder;
  private static VictoriaMetrics vm;
  private static Path config;

  @BeforeAll
  static void rate() throws IOException {
    vm = VictoriaMetrics.start();
    double[] gpus =
        IntStream.rangeClosed(0, (HOURS + 2) * 12)
            .mapToDouble(step -> step > (HOURS - 2) * 12 ? 40 : 4)
            .toArray();
    vm.importSeries(
        List.of(
            RawSeries.of(
                Map.of("__name__", "gpus", "team", "a", "pod", "=evil()"),
                START.toEpochMilli(),
                300_000,
                gpus)));
    config =
        Files.writeString(
            folder.resolve("rating.yaml"),
            """
            rating:
              datasource: %s
              database: sqlite:///%s
              scope_label: team
              timezone: UTC
              start: %s
              wait: 0s
              meters: {gpu: {query: gpus, unit: GPU-Hours, step: 5m}}
              currency: EUR
              prices: [{meter: gpu, price: 2.50}]
              budgets: {a: 0.01, aa: 5}
            """
                .formatted(vm.url(), folder.resolve("ledger.db"), START));
    InProcess.run("rate", config, "--from", START, "--to", HOUR).succeeded();
  }

  @AfterAll
  static void stop() {
    vm.close();
  }

  @Test
  void costsReachTheWriterOnceThroughAnOutageRivalsAndARestartAndCanBeWatched() throws Exception {
    String address = Loopback.freeAddress();
    Path writer =
        Files.writeString(
            folder.resolve("writer.yaml"),
            "writer: {datasource_url: 'http://%s'}".formatted(address));
    Object[] service = {config, writer, "--listen=127.0.0.1:0"};
    try (Served early = new Served(Map.of(), service)) {
      Eventually.holds(() -> assertThat(early.log()).contains("cannot write costs"));
    }
    try (VictoriaMetrics store = VictoriaMetrics.startAt(address)) {
      try (Served one = new Served(Map.of(), service);
          Served two = new Served(Map.of(), service)) {
        Eventually.holds(
            () ->
                assertThat(store.export("tallywatch_cost_excess"))
                    .as(one.log() + two.log())
                    .isNotEmpty());
      }
      try (Served again = new Served(Map.of(), service)) {
        Eventually.holds(
            () ->
                assertThat(store.export("tallywatch_budget").get(0).values())
                    .as(again.log())
                    .hasSizeGreaterThan(1));
      }

      RawSeries cost = store.export("tallywatch_cost").get(0);
      assertThat(cost.labels())
          .containsAllEntriesOf(Map.of("scope", "a", "type", "gpu", "currency", "EUR"));
      assertThat(cost.times())
          .doesNotHaveDuplicates()
          .startsWith(START.plusSeconds(3600).toEpochMilli());
      assertThat(cost.values().stream().limit(HOURS).mapToDouble(value -> value).sum())
          .isEqualTo(10.0 * (HOURS - 2) + 200);
      assertThat(store.export("tallywatch_quantity").get(0).values()).startsWith(4.0);
      assertThat(
              InProcess.run(
                      "detect",
                      "--url",
                      store.url(),
                      "--query",
                      "last_over_time(tallywatch_cost[1h])",
                      "--step",
                      "1h",
                      "--since",
                      "9d")
                  .succeeded())
          .contains("(+90 from 10)");
    }
  }

  @Test
  void theCommandsAnswerInEachFormat() throws IOException {
    JsonNode anomaly =
        ApiClient.parse(InProcess.run("costs", "anomalies", config, "--format=json").succeeded())
            .get(0);
    Outcome budgets = InProcess.run("costs", "budgets", config);
    Path prices =
        Files.writeString(folder.resolve("other.yaml"), "prices: [{meter: gpu, price: 3}]");
    Object from = "--from=" + HOUR.minus(4, ChronoUnit.HOURS);
    Object to = "--to=" + HOUR;

    BigDecimal excess = new BigDecimal(anomaly.path("excess").asText());
    assertThat(excess.doubleValue()).isBetween(180.0, 290.0);
    assertThat(anomaly.path("begin").asText())
        .isEqualTo(HOUR.minus(2, ChronoUnit.HOURS).toString());
    assertThat(InProcess.run("costs", "anomalies", config, "--format=csv").succeeded())
        .contains(",'=evil()");
    assertThat(budgets.succeeded()).containsPattern("EUR +(over|likely)");
    assertThat(budgets.err()).contains("never rated a scope 'aa'");
    assertThat(InProcess.run("costs", "checks", config).succeeded()).contains(": none");
    assertThat(InProcess.run("costs", "what-if", config, "--prices", prices, from, to).succeeded())
        .containsPattern("Total +220.00 +264.00 +44.00");
    assertThat(
            InProcess.run(
                    "costs",
                    "change",
                    config,
                    from,
                    to,
                    "--before-from",
                    START,
                    "--before-to",
                    START.plus(4, ChronoUnit.HOURS),
                    "--format=csv")
                .succeeded())
        .endsWith("a,gpu,40,0,0,0,180,220,EUR\n");
  }

  @Test
  void aDatasourceThatIsDownLeavesTheOpenPeriodOutAndSaysSo() throws IOException {
    Path down =
        Files.writeString(
            folder.resolve("down.yaml"),
            "rating: {period: 30m, datasource: 'http://%s', database: 'sqlite:///%s'}"
                .formatted(Loopback.freeAddress(), folder.resolve("early.db")));
    Path early =
        Files.writeString(
            folder.resolve("early.yaml"),
            "rating: {database: 'sqlite:///%s'}".formatted(folder.resolve("early.db")));
    InProcess.run(
            "rate",
            config,
            early,
            "--from",
            HOUR.minus(3, ChronoUnit.HOURS),
            "--to",
            HOUR.minus(1, ChronoUnit.HOURS))
        .succeeded();

    Outcome outcome = InProcess.run("costs", "budgets", config, down);

    assertThat(outcome.status()).isZero();
    assertThat(outcome.err()).contains("the open period could not be measured");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          anomaly | did you mean 'anomalies'
          what-if | --prices FILE
          what-if --prices nowhere.yaml | nowhere.yaml does not exist
          checks --before-from 7d | go together
          checks --from 2020 | over 400 days
          change --format focus | table, json or csv
          """)
  void aBadCommandLineNamesItsFault(String words, String message) {
    Outcome outcome =
        InProcess.run(
            Stream.concat(Stream.of(("costs " + words).split(" ")), Stream.of(config)).toArray());

    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          budgets: {a: 1,500} | no comma
          budgets: {a: 0} | must be above 0
          budgets: [a] | must be a map
          default_budget: lots | default_budget
          """)
  void aBadBudgetIsRefused(String key, String message) throws IOException {
    InProcess.run(
            "check", config, Files.writeString(folder.resolve("bad.yaml"), "rating: {" + key + "}"))
        .failedWith(2, "bad.yaml:1", message);
  }
}
