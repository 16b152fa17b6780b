package io.tallywatch.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Measures input points per CPU-second of the whole process, beside the Python pipeline on the same
 * VictoriaMetrics. Arguments: the project's folder, the Python to use, and the scenarios.
 */
public final class Pipeline {
  private static final int HISTORY_SERIES = 10_000;
  private static final int HISTORY_POINTS = 1_440;
  private static final int LIVE_SERIES = 100_000;
  private static final int PEER_ROUNDS = 3;
  private static final int LIVE_STEP = 15;
  private static final int LIVE_ROUNDS = 20;
  private static final List<String> OUTPUTS =
      List.of("anomaly_score", "y", "yhat", "yhat_lower", "yhat_upper");
  private static final Pattern HEAP_AFTER_COLLECTION = Pattern.compile("->(\\d+)M\\(");

  private final Path launcher;
  private final Path peers;
  private final String python;
  private final Path config;
  private final Path gcLog;

  private Pipeline(Path root, String python) {
    this.python = python;
    launcher = root.resolve("tallywatch");
    peers = root.resolve("../shared/peers");
    config = root.resolve("benchmarks/target/pipeline.yaml");
    gcLog = root.resolve("benchmarks/target/pipeline-gc.log");
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Pipeline pipeline = new Pipeline(Path.of(args[0]), args[1]);
    for (String scenario : List.of(args).subList(2, args.length)) {
      try (VictoriaMetrics server =
          VictoriaMetrics.start(
              "-memory.allowedBytes=4GB",
              "-search.maxQueryDuration=10m",
              "-search.maxUniqueTimeseries=1000000")) {
        switch (scenario) {
          case "history" -> pipeline.history(server);
          case "live" -> pipeline.live(server);
          case "heap" -> pipeline.heap(server);
          default -> throw new IllegalArgumentException(scenario + ": use history, live or heap");
        }
      }
    }
  }

  private void history(VictoriaMetrics server) throws IOException, InterruptedException {
    // One more point goes before the range, since a series' very first point has no band to write.
    JsonNode fleet = load(server, HISTORY_SERIES, HISTORY_POINTS + 1, 60, hourAgo());
    long start = fleet.get("start").asLong() + 60;
    long end = fleet.get("end").asLong();
    double peer = peer(server, start, end, 60);
    double startUp = startUp(server);
    double cpu = backtest(server, "fleet_load", start, end, 60) - startUp;
    long points = written(server, end, end - start + 1);
    require(points, (long) HISTORY_SERIES * HISTORY_POINTS);
    System.out.printf("history, %,d series x %,d points%n", HISTORY_SERIES, HISTORY_POINTS);
    report("numpy pipeline", peer, peer);
    report("tallywatch", points / cpu, peer);
    footer(startUp, gcLog);
  }

  /** The same range at a tenth of the step: ten times the points, with no more data to load. */
  private void heap(VictoriaMetrics server) throws IOException, InterruptedException {
    JsonNode fleet = load(server, HISTORY_SERIES, HISTORY_POINTS, 60, hourAgo());
    System.out.printf("heap, %,d series%n", HISTORY_SERIES);
    for (int step : new int[] {60, 6}) {
      long start = fleet.get("start").asLong();
      long end = fleet.get("end").asLong();
      backtest(server, "fleet_load", start, end, step);
      System.out.printf(
          "  %,7d points each: at most %d MiB after a collection%n",
          (end - start) / step + 1, heapMib(gcLog));
    }
  }

  private void live(VictoriaMetrics server) throws IOException, InterruptedException {
    // The data reaches into the future, so that each round finds a new point with no feeder
    // running.
    long now = Instant.now().getEpochSecond() / LIVE_STEP * LIVE_STEP;
    load(server, LIVE_SERIES, 50, LIVE_STEP, now + 45 * LIVE_STEP);
    // One round takes the peer a few seconds, which is too short to time on a shared machine.
    double peerSeconds = 0;
    for (int back = 1; back <= PEER_ROUNDS; back++) {
      long step = now - (long) back * LIVE_STEP;
      peerSeconds += LIVE_SERIES / peer(server, step, step, LIVE_STEP);
    }
    double peer = PEER_ROUNDS * LIVE_SERIES / peerSeconds;
    String periodic =
        "{class: periodic, infer_every: %ds, fit_window: %<ds, fit_every: 1000d}"
            .formatted(LIVE_STEP);
    configure(server, "no_such_metric", LIVE_STEP, periodic);
    double startUp;
    try (Child idle = start()) {
      sleepUntil(Instant.now().getEpochSecond() + 10);
      startUp = idle.cpuSoFar();
    }
    configure(server, "fleet_load", LIVE_STEP, periodic);
    // Rounds start 5 s after each step, so CPU time is sampled just before that, when all is quiet.
    long first = (Instant.now().getEpochSecond() / LIVE_STEP + 1) * LIVE_STEP;
    sleepUntil(first + 5);
    double half;
    double all;
    try (Child child = start()) {
      sleepUntil(first + LIVE_ROUNDS / 2 * LIVE_STEP + 4);
      half = child.cpuSoFar();
      sleepUntil(first + LIVE_ROUNDS * LIVE_STEP + 4);
      all = child.cpuSoFar();
    }
    long points = written(server, first + (LIVE_ROUNDS - 1) * LIVE_STEP, LIVE_ROUNDS * LIVE_STEP);
    require(points, (long) LIVE_SERIES * LIVE_ROUNDS);
    System.out.printf("live, %,d series x 1 point, %d rounds%n", LIVE_SERIES, LIVE_ROUNDS);
    report("numpy pipeline", peer, peer);
    report("tallywatch", points / (all - startUp), peer);
    report("  second half alone", points / 2.0 / (all - half), peer);
    footer(startUp, gcLog);
  }

  private JsonNode load(VictoriaMetrics server, int series, int points, int step, long end)
      throws IOException, InterruptedException {
    return Child.json(
        python,
        peers.resolve("load_fleet.py"),
        server.url(),
        "--series=" + series,
        "--points=" + points,
        "--step=" + step,
        "--end=" + end);
  }

  private double peer(VictoriaMetrics server, long start, long end, int step)
      throws IOException, InterruptedException {
    return Child.json(
            python,
            peers.resolve("python_pipeline.py"),
            server.url(),
            "--style=numpy",
            "--start=" + start,
            "--end=" + end,
            "--step=" + step)
        .get("points_per_cpu_s")
        .asDouble();
  }

  /** The least CPU time of three runs whose query matches nothing. */
  private double startUp(VictoriaMetrics server) throws IOException, InterruptedException {
    double least = Double.MAX_VALUE;
    for (int run = 0; run < 3; run++) {
      least = Math.min(least, backtest(server, "no_such_metric", hourAgo() - 60, hourAgo(), 60));
    }
    return least;
  }

  private double backtest(VictoriaMetrics server, String expr, long start, long end, int step)
      throws IOException, InterruptedException {
    configure(
        server,
        expr,
        step,
        "{class: backtesting, from_s: %d, to_s: %d, fit_window: 1m, fit_every: 1000d, inference_only: true}"
            .formatted(start, end));
    try (Child child = start()) {
      return child.finish();
    }
  }

  private void configure(VictoriaMetrics server, String expr, int step, String scheduler)
      throws IOException {
    Files.writeString(
        config,
        """
        reader: {datasource_url: '%s', sampling_period: %ds, timeout: 5m, queries: {fleet: {expr: %s}}}
        writer: {datasource_url: '%1$s', timeout: 5m}
        schedulers: {s: %s}
        models: {z: {class: zscore_online, queries: [fleet], schedulers: [s]}}
        %s
        """
            .formatted(
                server.url(),
                step,
                expr,
                scheduler,
                scheduler.contains("periodic") ? "server: {addr: 127.0.0.1, port: 0}" : ""));
  }

  private Child start() throws IOException {
    return new Child(javaOptions(gcLog), launcher, "run", config);
  }

  static String javaOptions(Path gcLog) {
    String options = System.getenv().getOrDefault("JAVA_OPTS", "");
    return "-Xmx256m -Xlog:gc:file=%s::filecount=0 %s".formatted(gcLog, options);
  }

  /** How many points the server holds of the output with the fewest, in the seconds up to end. */
  private static long written(VictoriaMetrics server, long end, long seconds) throws IOException {
    long fewest = Long.MAX_VALUE;
    for (String output : OUTPUTS) {
      String query = "sum(count_over_time(%s[%ds]))".formatted(output, seconds);
      fewest = Math.min(fewest, number(server, query, end));
    }
    return fewest;
  }

  /** The one value of a query at a second, or 0 if it has none. */
  static long number(VictoriaMetrics server, String query, long second) throws IOException {
    server.flush();
    String reply =
        server.get(
            "/api/v1/query?time=%d&query=%s".formatted(second, URLEncoder.encode(query, UTF_8)));
    return new ObjectMapper().readTree(reply).at("/data/result/0/value/1").asLong();
  }

  private static void require(long written, long expected) {
    if (written != expected) {
      throw new IllegalStateException(
          "the server holds %d points of an output, not %d".formatted(written, expected));
    }
  }

  /** Leaves out the ratio if the peer's rate is NaN. */
  static void report(String who, double rate, double peer) {
    String ratio = Double.isNaN(peer) ? "" : " %6.1fx".formatted(rate / peer);
    System.out.printf("  %-20s %,12.0f points per CPU-second%s%n", who, rate, ratio);
  }

  static void footer(double startUp, Path gcLog) throws IOException {
    System.out.printf(
        "  start-up left out: %.2f CPU-seconds; heap: at most %d of 256 MiB after a collection%n",
        startUp, heapMib(gcLog));
  }

  private static int heapMib(Path gcLog) throws IOException {
    return heapsMib(gcLog).stream().reduce(0, Math::max);
  }

  /** The heap in use after each collection so far. */
  static List<Integer> heapsMib(Path gcLog) throws IOException {
    return HEAP_AFTER_COLLECTION
        .matcher(Files.readString(gcLog))
        .results()
        .map(found -> Integer.parseInt(found.group(1)))
        .toList();
  }

  private static long hourAgo() {
    return Instant.now().getEpochSecond() / 3600 * 3600 - 3600;
  }

  static void sleepUntil(long second) throws InterruptedException {
    Thread.sleep(Math.max(0, second * 1000 - System.currentTimeMillis()));
  }
}
