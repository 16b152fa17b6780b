package io.tallywatch.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A real Prometheus.
 *
 * <pre>{@code
 * try (Prometheus prometheus = Prometheus.start(Prometheus.STOCK, Prometheus.RECEIVER)) {
 *   run(prometheus.url());
 *   List<RawSeries> scores = prometheus.export("anomaly_score");
 * }
 * }</pre>
 */
public final class Prometheus implements AutoCloseable {
  /** A config that sets nothing. */
  public static final String STOCK = "global: {}\n";

  /** A config under which samples up to 30 days old are taken in any order. */
  public static final String OUT_OF_ORDER =
      "storage:\n  tsdb:\n    out_of_order_time_window: 30d\n";

  /** The flag that turns remote write on. */
  public static final String RECEIVER = "--web.enable-remote-write-receiver";

  private final ObjectMapper json = new ObjectMapper();
  private final Server server;

  private Prometheus(Server server) {
    this.server = server;
  }

  public static Prometheus start(String config, String... flags) {
    return new Prometheus(
        Server.start(
            "prometheus",
            (address, folder) -> {
              Path file = Files.writeString(folder.resolve("prometheus.yml"), config);
              List<String> all = new ArrayList<>();
              all.add("--config.file=" + file);
              all.add("--web.listen-address=" + address);
              all.add("--storage.tsdb.path=" + folder.resolve("data"));
              all.addAll(List.of(flags));
              return all;
            }));
  }

  /** Such as {@code http://127.0.0.1:40123}. */
  public String url() {
    return server.url();
  }

  /** What the server has logged so far. */
  public String log() {
    return server.log();
  }

  /** The body at a path with its query; fails unless the status is 2xx. */
  public String get(String path) {
    return server.get(path);
  }

  /** The stored points, future ones included, in the order of the labels. */
  public List<RawSeries> export(String selector) {
    String body =
        server.get(
            "/api/v1/query?time=2100-01-01T00:00:00Z&query="
                + URLEncoder.encode(selector + "[130y]", UTF_8));
    List<RawSeries> found = new ArrayList<>();
    try {
      for (JsonNode series : json.readTree(body).at("/data/result")) {
        Map<String, String> labels = new TreeMap<>();
        series.path("metric").forEachEntry((name, value) -> labels.put(name, value.asText()));
        List<Long> times = new ArrayList<>();
        List<Double> values = new ArrayList<>();
        for (JsonNode point : series.path("values")) {
          times.add(Math.round(point.path(0).asDouble() * 1000));
          values.add(Double.valueOf(point.path(1).asText().replace("Inf", "Infinity")));
        }
        found.add(new RawSeries(labels, times, values));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    found.sort(Comparator.comparing(series -> series.labels().toString()));
    return found;
  }

  @Override
  public void close() {
    server.close();
  }
}
