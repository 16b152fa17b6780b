package io.tallywatch.writer;

import static io.tallywatch.writer.Samples.AWKWARD;
import static io.tallywatch.writer.Samples.STEP;
import static io.tallywatch.writer.Samples.batch;
import static io.tallywatch.writer.Samples.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.tallywatch.core.Labels;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Prometheus;
import io.tallywatch.testkit.RawSeries;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class LatestSinkTest {
  private volatile Instant now = Instant.parse("2024-03-01T00:00:00Z");
  private final InstantSource time = () -> now;
  private final LatestSink sink =
      new LatestSink(Duration.ofMinutes(10), time.withZone(ZoneOffset.UTC));

  private String page() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    sink.writeTo(out);
    return out.toString(UTF_8);
  }

  @Test
  void familiesAreGroupedAndHoldTheNewestFiniteValue() throws IOException {
    sink.write(batch("score", Labels.of("i", "1"), 5000, 1, 2, Double.NaN));
    sink.write(batch("y", Labels.of("i", "1"), 5000, 0.5));
    sink.write(batch("score", Labels.EMPTY, 5000, 3));
    sink.write(batch("score", Labels.of("i", "1"), 1000, 9));
    sink.write(batch("never", Labels.EMPTY, 5000, Double.NaN));

    assertThat(page())
        .isEqualTo(
            """
            # TYPE score gauge
            score{i="1"} 2 6000
            score 3 5000
            # TYPE y gauge
            y{i="1"} 0.5 5000
            """);
  }

  @Test
  void seriesThatStopAreDroppedAndCanComeBack() throws IOException {
    sink.write(batch("stops", Labels.EMPTY, 1000, 1));
    now = now.plusSeconds(599);
    sink.write(batch("goes_on", Labels.EMPTY, 2000, 2));
    assertThat(page()).contains("stops 1", "goes_on 2");

    now = now.plusSeconds(1);
    assertThat(page()).contains("goes_on 2").doesNotContain("stops");

    now = now.plusSeconds(600);
    assertThat(page()).isEmpty();
    sink.write(batch("stops", Labels.EMPTY, 3000, 3));
    assertThat(page()).isEqualTo("# TYPE stops gauge\nstops 3 3000\n");
  }

  @Test
  void stockPrometheusScrapesAwkwardLabelsAndNames() throws IOException {
    long start = Samples.minutesAgo(1);
    sink.write(batch("a", AWKWARD, start, 1, 1.5e-9));
    Labels odd = Labels.of("k.v", "1", "k_v", "2", "9 é", "3", "nul", "a\0b");
    List<String> warnings = Warnings.during(() -> sink.write(batch("1st-name", odd, start, 2)));
    HttpServer http =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext(
        "/scores",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", LatestSink.CONTENT_TYPE);
            exchange.sendResponseHeaders(200, 0);
            sink.writeTo(exchange.getResponseBody());
          }
        });
    http.start();
    String target = "127.0.0.1:" + http.getAddress().getPort();
    String config =
        """
        scrape_configs:
          - job_name: scores
            scrape_interval: 1s
            metrics_path: /scores
            static_configs: [{targets: ['%s']}]
            metric_relabel_configs: [{action: labeldrop, regex: job|instance}]
        """
            .formatted(target);
    Labels renamed = Labels.of("k_v_", "1", "k_v", "2", "_9__", "3", "nul", "a\0b");

    try (Prometheus prometheus = Prometheus.start(config)) {
      Eventually.holds(
          () ->
              assertThat(prometheus.export("{__name__=~'a|_1st_name'}"))
                  .containsExactlyInAnyOrder(
                      RawSeries.of(named("a", AWKWARD), start + STEP, STEP, 1.5e-9),
                      RawSeries.of(named("_1st_name", renamed), start, STEP, 2)));
    } finally {
      http.stop(0);
    }
    assertThat(warnings).singleElement().asString().contains("underscores");
  }
}
