package io.tallywatch.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A real single-node VictoriaMetrics.
 *
 * <pre>{@code
 * try (VictoriaMetrics vm = VictoriaMetrics.start()) {
 *   vm.importSeries(List.of(RawSeries.of(Map.of("__name__", "up"), start, 60_000, 1, 1, 0)));
 *   run(vm.url());
 *   List<RawSeries> scores = vm.export("anomaly_score");
 * }
 * }</pre>
 */
public final class VictoriaMetrics implements AutoCloseable {
  private record Line(Map<String, String> metric, List<Double> values, List<Long> timestamps) {}

  private final ObjectMapper json =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          .build();
  private final Server server;

  private VictoriaMetrics(Server server) {
    this.server = server;
  }

  /** Keeps data of any age, shows fresh points and caches nothing. Later flags win. */
  public static VictoriaMetrics start(String... flags) {
    Stream<String> forTests =
        Stream.of("-retentionPeriod=100y", "-search.latencyOffset=0s", "-search.disableCache");
    return startWithDefaults(Stream.concat(forTests, Stream.of(flags)).toArray(String[]::new));
  }

  /** A stock server that asks for a password. This object's own calls give it. */
  public static VictoriaMetrics startWithPassword(String user, String password) {
    return startAt(
        Loopback.freeAddress(),
        server -> server.logIn(user, password),
        "-httpAuth.username=" + user,
        "-httpAuth.password=" + password);
  }

  /** Behaves as a stock server does, but for {@code flags} and smaller caches. */
  public static VictoriaMetrics startWithDefaults(String... flags) {
    return startAt(Loopback.freeAddress(), flags);
  }

  /** As {@link #startWithDefaults}, for a client that was told the address beforehand. */
  public static VictoriaMetrics startAt(String listenAddress, String... flags) {
    return startAt(listenAddress, server -> {}, flags);
  }

  private static VictoriaMetrics startAt(
      String listenAddress, Consumer<Server> prepare, String... flags) {
    return new VictoriaMetrics(
        Server.start(
            "victoria-metrics",
            listenAddress,
            prepare.andThen(server -> server.get("/-/ready")),
            (address, folder) -> {
              List<String> all = new ArrayList<>();
              all.add("-httpListenAddr=" + address);
              all.add("-storageDataPath=" + folder.resolve("data"));
              all.add("-memory.allowedBytes=128MB");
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

  /** Stores the series and makes them visible. The server drops NaN. */
  public void importSeries(Collection<RawSeries> series) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try {
      for (RawSeries one : series) {
        // As text first: Jackson's byte writer escapes surrogates, which old servers mangle.
        String metric = json.writeValueAsString(one.labels());
        String values = json.writeValueAsString(one.values()).replace("Infinity", "Inf");
        String times = json.writeValueAsString(one.times());
        body.write(
            "{\"metric\":%s,\"values\":%s,\"timestamps\":%s}\n"
                .formatted(metric, values, times)
                .getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    importLines(body.toByteArray());
  }

  /** Stores JSON lines and makes them visible. */
  public void importLines(byte[] lines) {
    server.postJson("/api/v1/import", lines);
    flush();
  }

  /** Makes what the server has taken in visible to queries. */
  public void flush() {
    server.get("/internal/force_flush");
  }

  /** Flushes, then returns the stored points, repeats included, in the order of the labels. */
  public List<RawSeries> export(String selector) {
    flush();
    String body = server.get("/api/v1/export?match%5B%5D=" + URLEncoder.encode(selector, UTF_8));
    try {
      return json.readerFor(Line.class).<Line>readValues(body).readAll().stream()
          .map(line -> new RawSeries(new TreeMap<>(line.metric), line.timestamps, line.values))
          .sorted(Comparator.comparing(series -> series.labels().toString()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
