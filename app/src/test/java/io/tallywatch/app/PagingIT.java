package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.app.cloudkitty.ApiClient;
import io.tallywatch.app.init.Pager;
import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TimeRange;
import io.tallywatch.testkit.Alertmanager;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.Prometheus;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.RuleReplay;
import io.tallywatch.testkit.Shared;
import io.tallywatch.testkit.VictoriaMetrics;
import io.tallywatch.writer.ImportSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagingIT {
  private static final long MINUTE = 60_000;
  private static final long BEGIN = Instant.parse("2026-06-01T00:00:00Z").toEpochMilli();
  private static final int MINUTES = 3_000;

  @TempDir Path folder;

  private static double[] scores(SplittableRandom random, int service) {
    double[] scores = new double[MINUTES];
    for (int at = random.nextInt(900); at < MINUTES - 200; at += random.nextInt(30, 2_500)) {
      double level = 0.3 * Math.exp(random.nextDouble(3));
      double trend = random.nextDouble(0.9, 1.1);
      for (int length = random.nextInt(20); length > 0; length--) {
        level *= trend;
        scores[at++] = random.nextInt(25) == 0 ? Double.NaN : level;
      }
    }
    // Too early, too short, in time, and a second time.
    int shift = 1_000 + 130 * service;
    Arrays.fill(scores, shift, shift + 4 + service, 0.4);
    Arrays.fill(scores, 2_400, 2_420, service % 3 == 0 ? 0.4 : 0);
    Arrays.fill(scores, 2_600 + service, 2_640, 4);
    return scores;
  }

  @Test
  void initCountsThePagesThatTheRulesSend() throws Exception {
    Pager pager = new Pager(new TimeRange(BEGIN, BEGIN + (MINUTES - 1) * MINUTE));
    SplittableRandom random = new SplittableRandom(1);
    try (VictoriaMetrics vm = VictoriaMetrics.start(RuleReplay.DEDUPLICATE);
        Sink sink = new ImportSink(vm.url())) {
      Batch batch = new Batch();
      for (int series = 0; series < 80; series++) {
        int service = series % 10;
        double[] scores = scores(random, service);
        Labels labels =
            Labels.of(
                "job",
                "s" + service,
                "for",
                series < 40 ? "requests" : "cpu",
                "instance",
                "i" + series);
        Batch.Entry entry = batch.add(labels, List.of("anomaly_score", "y", "yhat"), MINUTES);
        for (int at = 0; at < MINUTES; at++) {
          entry.setTime(at, BEGIN + at * MINUTE);
          entry.setValue(0, at, scores[at]);
          entry.setValue(1, at, scores[at] == 0 ? 100 : 130 + 0 * scores[at]);
          entry.setValue(2, at, 100);
        }
      }
      sink.write(batch);
      pager.write(batch);
      for (String paging : List.of("off", "low")) {
        double[] scores = new double[MINUTES];
        Arrays.fill(scores, 20, 40, 2);
        vm.importSeries(
            List.of(
                RawSeries.of(
                    Map.of("__name__", "anomaly_score", "job", "s0", "paging", paging),
                    BEGIN,
                    MINUTE,
                    scores)));
      }

      assertThat(RuleReplay.run(vm, BEGIN, BEGIN + (MINUTES - 1) * MINUTE))
          .map(
              page ->
                  new Pager.Page(
                      page.begin(), page.job().isEmpty() ? "many services" : "job=" + page.job()))
          .hasSizeGreaterThan(20)
          .containsExactlyInAnyOrderElementsOf(pager.pages())
          .filteredOn(
              page -> page.time() >= BEGIN + 2_600 * MINUTE && page.about().equals("many services"))
          .hasSize(1);
    }
  }

  /** The shipped files, with each minute made a second. */
  private static String quickened(Path file) throws IOException {
    return Files.readString(file)
        .replaceAll("(\\d)m30s", "$1s500ms")
        .replaceAll("(?m): (\\d)m$", ": $1s");
  }

  @Test
  void aFaultInOneSeriesReachesTheWebhookOnce() throws Exception {
    Path rules = Files.writeString(folder.resolve("rules.yaml"), quickened(RuleReplay.RULES));
    try (VictoriaMetrics vm = VictoriaMetrics.start();
        Alertmanager alertmanager =
            new Alertmanager(
                quickened(Shared.projectRoot().resolve("deploy/alertmanager/alertmanager.yaml")));
        Prometheus prometheus =
            Prometheus.start(
                "rule_files: [%s]\nalerting: {alertmanagers: [{static_configs: [{targets: ['%s']}]}]}\n"
                    .formatted(rules, alertmanager.address()),
                Prometheus.RECEIVER)) {
      int past = 4 * 3_600;
      long begin = (System.currentTimeMillis() / 1_000 - past) * 1_000;
      SplittableRandom random = new SplittableRandom(1);
      for (String job : List.of("check out&co", "search")) {
        double[] values =
            IntStream.range(0, past + 200)
                .mapToDouble(
                    at -> at > past + 3 && !job.equals("search") ? 0 : 100 + random.nextGaussian())
                .toArray();
        vm.importSeries(
            List.of(RawSeries.of(Map.of("__name__", "orders", "job", job), begin, 1_000, values)));
      }
      Files.writeString(
          folder.resolve("vmanomaly.yaml"),
          """
          reader: {datasource_url: '%s', sampling_period: 1s, queries: {orders: {expr: orders}}}
          schedulers: {live: {infer_every: 1s, fit_window: 4h, fit_every: 1000d}}
          models: {adaptive: {class: adaptive}}
          writer: {class: prometheus, datasource_url: '%s'}
          """
              .formatted(vm.url(), prometheus.url()));
      try (Program engine = Program.start(folder, "--listen", "127.0.0.1:0")) {
        Eventually.holds(
            () -> assertThat(alertmanager.notifications()).as(engine.log()).isNotEmpty());
        int evaluations = prometheus.export("ALERTS").get(0).times().size();
        Eventually.holds(
            () ->
                assertThat(prometheus.export("ALERTS").get(0).times())
                    .hasSizeGreaterThan(evaluations + 7));

        assertThat(alertmanager.notifications()).hasSize(1);
        JsonNode told =
            ApiClient.parse(alertmanager.notifications().get(0)).path("commonAnnotations");
        assertThat(told.path("summary").asText()).isEqualTo("Abnormal: job=check out&co");
        String link = told.path("chart").asText();
        assertThat(link).startsWith("http://localhost:8490/#/now?");
        assertThat(
                new ApiClient(engine.url())
                    .get("/api/v1/now" + link.substring(link.indexOf('?')))
                    .is(200)
                    .path("ongoing")
                    .asInt())
            .isOne();
      }
    }
  }
}
