package io.tallywatch.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallywatch.testkit.Loopback;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Runs a live job on churning series with a reload every minute, and fails if anything grows, a
 * round is late or a score is missing. Arguments: the project's folder, minutes and series.
 */
public final class Soak {
  private static final int STEP = 15;
  private static final int STEPS_A_MINUTE = 60 / STEP;

  /** Ended series pile up until their time to live has passed, so these minutes may grow. */
  private static final int WARM_UP_MINUTES = 5;

  private record Sample(long heapMib, long threads, long files) {}

  private final VictoriaMetrics server;
  private final int series;
  private final Path folder;
  private final Path config;
  private final Path gcLog;
  private final Served served = new Served(Loopback.freeAddress());
  private final List<Sample> samples = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  private Soak(VictoriaMetrics server, Path root, int series) throws IOException {
    this.server = server;
    this.series = series;
    folder = Files.createTempDirectory(root.resolve("benchmarks/target"), "soak");
    config = folder.resolve("soak.yaml");
    gcLog = folder.resolve("gc.log");
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Path root = Path.of(args[0]);
    int minutes = Integer.parseInt(args[1]);
    if (minutes < WARM_UP_MINUTES + 3) {
      throw new IllegalArgumentException("a soak needs %d minutes".formatted(WARM_UP_MINUTES + 3));
    }
    try (VictoriaMetrics server =
        VictoriaMetrics.start(
            "-memory.allowedBytes=4GB",
            "-search.maxQueryDuration=10m",
            "-search.maxUniqueTimeseries=10000000")) {
      Soak soak = new Soak(server, root, Integer.parseInt(args[2]));
      soak.run(root.resolve("tallywatch"), minutes);
      if (!soak.faults.isEmpty()) {
        throw new IllegalStateException(String.join("; ", soak.faults));
      }
    }
  }

  private void run(Path launcher, int minutes) throws IOException, InterruptedException {
    ChurningFleet fleet = new ChurningFleet(server, series);
    long first = (Instant.now().getEpochSecond() / STEP + 2) * STEP;
    for (int step = -3; step <= 0; step++) {
      fleet.feed(first + (long) step * STEP);
    }
    configure(0);
    Pipeline.sleepUntil(first + 5);
    int steps = minutes * STEPS_A_MINUTE;
    try (Child child =
        new Child(
            // Otherwise three full collections in four leave some garbage in place.
            Pipeline.javaOptions(gcLog) + " -XX:MarkSweepAlwaysCompactCount=1",
            launcher,
            "run",
            config,
            "--watch",
            "--configCheckInterval=1s",
            "--data-dir=" + folder.resolve("data"),
            "--listen=" + served.address())) {
      System.out.println("minute  heap MiB  threads  files  series held  reloads  late rounds");
      // A step's round starts 5 s after it. Reloads fall into a round, and samples between two.
      for (int step = 1; step <= steps; step++) {
        long now = first + (long) step * STEP;
        Pipeline.sleepUntil(now - 4);
        fleet.feed(now);
        if (step % STEPS_A_MINUTE == 0) {
          Pipeline.sleepUntil(now + 2);
          sample(child, step / STEPS_A_MINUTE);
        } else if (step % STEPS_A_MINUTE == 2) {
          Pipeline.sleepUntil(now + 4);
          configure(step / STEPS_A_MINUTE + 1);
        }
      }
      expect("late rounds", served.sum("tallywatch_rounds_late_total"), 0);
      expect("refused series", served.sum("tallywatch_series_refused_total"), 0);
      expect("failed checkpoints", served.sum("tallywatch_checkpoint_failures_total"), 0);
      expect("reloads", reloads(), minutes);
      System.out.printf("%.1f%% of one core%n", child.cpuSoFar() / (minutes * 60) * 100);
    }
    expect("steps with every score", completeSteps(first, steps), steps);
    expectFlat("heap MiB", Sample::heapMib, 3);
    expectFlat("threads", Sample::threads, 2);
    expectFlat("open files", Sample::files, 2);
  }

  /** Each version replaces the reader, the writer and a small second model. */
  private void configure(int version) throws IOException {
    Path draft = folder.resolve("draft");
    Files.writeString(
        draft,
        """
        settings: {retention: {ttl: 2m, check_interval: 30s}}
        reader:
          datasource_url: '%s'
          sampling_period: %ds
          timeout: %ds
          queries: {fleet: {expr: fleet_load}, few: {expr: 'fleet_load{pod=~".*000"}'}}
        writer: {datasource_url: '%1$s', timeout: %3$ds}
        schedulers: {s: {class: periodic, infer_every: %2$ds, fit_window: 30s, fit_every: 1000d}}
        models:
          z: {class: zscore_online, queries: [fleet], schedulers: [s]}
          m%4$d: {class: mad_online, queries: [few], schedulers: [s]}
        """
            .formatted(server.url(), STEP, 60 + version, version));
    Files.move(draft, config, ATOMIC_MOVE);
  }

  private void sample(Child child, int minute) throws IOException, InterruptedException {
    Sample sample =
        new Sample(child.liveHeapMib(gcLog), entries(child, "task"), entries(child, "fd"));
    samples.add(sample);
    System.out.printf(
        "%6d %9d %8d %6d %,12d %8d %12d%n",
        minute,
        sample.heapMib,
        sample.threads,
        sample.files,
        served.sum("vmanomaly_models_active"),
        reloads(),
        served.sum("tallywatch_rounds_late_total"));
  }

  private static long entries(Child child, String kind) throws IOException {
    try (Stream<Path> all = Files.list(Path.of("/proc/" + child.pid(), kind))) {
      return all.count();
    }
  }

  private long reloads() throws IOException {
    return served.sum("vmanomaly_config_reloads_total{status=\"success\"");
  }

  /** Counts the steps at which each series that was fed has exactly one score. */
  private long completeSteps(long first, int steps) throws IOException {
    server.flush();
    String query =
        "count((count_over_time(anomaly_score{model_alias='z'}[%ds]) == 1)".formatted(STEP)
            + " and on (pod) count_over_time(fleet_load[%ds]))".formatted(STEP);
    String reply =
        server.get(
            "/api/v1/query_range?start=%d&end=%d&step=%d&query=%s"
                .formatted(
                    first, first + (steps - 1L) * STEP, STEP, URLEncoder.encode(query, UTF_8)));
    long complete = 0;
    for (JsonNode point : new ObjectMapper().readTree(reply).at("/data/result/0/values")) {
      complete += point.get(1).asLong() == series ? 1 : 0;
    }
    return complete;
  }

  private void expect(String what, long found, long wanted) {
    System.out.printf("%s: %d%n", what, found);
    if (found != wanted) {
      faults.add("%s: %d, not %d".formatted(what, found, wanted));
    }
  }

  /** Compares the highest values of the first and the last third after the warm-up. */
  private void expectFlat(String what, ToLongFunction<Sample> measure, long slack) {
    List<Sample> warm = samples.subList(WARM_UP_MINUTES, samples.size());
    int third = warm.size() / 3;
    long early = warm.stream().limit(third).mapToLong(measure).max().orElseThrow();
    long late = warm.stream().skip(warm.size() - third).mapToLong(measure).max().orElseThrow();
    System.out.printf("%s: at most %d in the first third, %d in the last%n", what, early, late);
    if (late > early + slack) {
      faults.add("%s grew from %d to %d".formatted(what, early, late));
    }
  }
}
