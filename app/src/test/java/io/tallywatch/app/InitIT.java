package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Loopback;
import io.tallywatch.testkit.NodeExporter;
import io.tallywatch.testkit.Outcome;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.Prometheus;
import io.tallywatch.testkit.Promtool;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitIT {
  private static final long MINUTE = 60_000;
  private static final String PASSWORD = "s3cret%{HOME} #'";

  @TempDir Path folder;

  private Outcome init(Map<String, String> environment, Object... flags) throws Exception {
    List<Object> words = new ArrayList<>(List.of("init", "--out", "setup"));
    words.addAll(List.of(flags));
    Outcome done =
        new Program(folder, environment, Program.command(Program.JAR, "256m", words.toArray()))
            .finish();
    assertThat(done.status()).as(done.err()).isZero();
    Outcome checked = InProcess.run("check", folder.resolve("setup/tallywatch.yaml"));
    assertThat(checked.status()).as(checked.err()).isZero();
    assertThat(checked.err()).doesNotContain("warning");
    assertThat(Promtool.run("check", "rules", folder.resolve("setup/alerts.yaml").toString()))
        .contains("SUCCESS");
    return done;
  }

  @Test
  void aStockPrometheusWithANodeExporterGetsScores() throws Exception {
    String address = Loopback.freeAddress();
    try (NodeExporter node =
            NodeExporter.start("cpu", "meminfo", "netdev", "diskstats", "filesystem");
        Prometheus prometheus =
            Prometheus.start(
                """
                global: {scrape_interval: 1s}
                scrape_configs:
                  - {job_name: node, static_configs: [{targets: ['%s']}]}
                  - {job_name: scores, metrics_path: /scores, honor_labels: true, static_configs: [{targets: ['%s']}]}
                """
                    .formatted(node.address(), address))) {
      Eventually.holds(
          () ->
              assertThat(prometheus.export("up{job='node'}"))
                  .singleElement()
                  .satisfies(up -> assertThat(up.times()).hasSizeGreaterThan(2)));

      assertThat(init(Map.of(), "--url", prometheus.url()).out())
          .contains("host_cpu", "host_memory", "prometheus-scrape.yaml");
      assertThat(
              Promtool.run(
                  "check", "config", folder.resolve("setup/prometheus-scrape.yaml").toString()))
          .contains("SUCCESS");
      assertThat(
              InProcess.run("init", "--url", prometheus.url(), "--out", folder.resolve("setup"))
                  .err())
          .contains("never overwrites");
      try (Program engine = Program.start(folder, "setup/tallywatch.yaml", "--listen", address)) {
        Eventually.holds(
            Duration.ofMinutes(2),
            () ->
                assertThat(prometheus.export("anomaly_score{for='host_cpu', job='node'}"))
                    .as(engine.log())
                    .hasSize(1));
      }
    }
  }

  /** Two days of samples. A counter grows by {@code rate} a minute, which is given minutes ago. */
  private static RawSeries series(String spelled, IntToDoubleFunction rate) {
    Map<String, String> labels = new HashMap<>();
    List.of(("__name__=" + spelled).split(" "))
        .forEach(pair -> labels.put(pair.split("=", 2)[0], pair.split("=", 2)[1]));
    int minutes = 2 * 1_440;
    SplittableRandom random = new SplittableRandom(1);
    double[] values = new double[minutes + 5];
    for (int at = 1; at < values.length; at++) {
      boolean counter = spelled.matches("\\w+_(total|bucket|count) .*");
      values[at] =
          (counter ? values[at - 1] : 0)
              + rate.applyAsDouble(minutes - at) * random.nextDouble(0.99, 1.01);
    }
    return RawSeries.of(
        labels, (System.currentTimeMillis() / MINUTE - minutes) * MINUTE, MINUTE, values);
  }

  @Test
  void aVictoriaMetricsWithAPasswordGetsScoresAndItsPastIncidentIsCounted() throws Exception {
    try (VictoriaMetrics vm = VictoriaMetrics.startWithPassword("ops", PASSWORD)) {
      vm.importSeries(
          List.of(
              series(
                  "http_requests_total job=shop code=200",
                  ago -> ago > 100 && ago < 140 ? 0 : 6_000),
              series("http_requests_total job=search code=200", ago -> 600),
              series("http_requests_total job=search code=503", ago -> 1),
              series("http_request_duration_seconds_count job=search", ago -> 600),
              series("http_request_duration_seconds_bucket job=search le=0.1", ago -> 590),
              series("http_request_duration_seconds_bucket job=search le=+Inf", ago -> 600),
              series("container_cpu_usage_seconds_total namespace=web container=app", ago -> 60),
              series("container_memory_working_set_bytes namespace=web container=app", ago -> 1e9),
              series("kube_pod_container_status_restarts_total namespace=web", ago -> 0),
              series("kube_pod_status_phase namespace=web phase=Pending", ago -> 0),
              series("DCGM_FI_DEV_GPU_UTIL job=gpu instance=a", ago -> 80),
              series("DCGM_FI_DEV_GPU_TEMP job=gpu instance=a", ago -> 60)));
      Outcome refused = InProcess.run("init", "--url", vm.url(), "--out", folder.resolve("setup"));
      assertThat(refused.err()).contains("401");
      assertThat(folder.resolve("setup")).doesNotExist();

      Outcome done =
          init(Map.of("TALLYWATCH_PASSWORD", PASSWORD), "--url", vm.url(), "--user", "ops");

      assertThat(done.out())
          .contains("watch 11 series, and write 55 series", "would have sent 1 page:", "job=shop");
      assertThat(
              done.out() + done.err() + Files.readString(folder.resolve("setup/tallywatch.yaml")))
          .doesNotContain("s3cret");
      try (Program engine =
          Program.start(folder, "setup/tallywatch.yaml", "--listen", "127.0.0.1:0")) {
        Eventually.holds(() -> assertThat(vm.export("anomaly_score")).as(engine.log()).hasSize(11));
      }
    }
  }
}
