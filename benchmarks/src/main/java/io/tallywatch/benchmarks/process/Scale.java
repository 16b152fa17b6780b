package io.tallywatch.benchmarks.process;

import io.tallywatch.testkit.Loopback;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Runs one live job with checkpoints, then restarts it. It fails on a late round, a missing or
 * double score, or a restart that fits again. Arguments: the project's folder, the series, the
 * model, the heap, the step in seconds, and the rounds after the first.
 */
public final class Scale {
  private static final int FIT_STEPS = 2;

  /** On this server a round begins 6 s after its step, so all is quiet just before. */
  private static final int QUIET = 5;

  private final VictoriaMetrics server;
  private final Served served = new Served(Loopback.freeAddress());
  private final Path root;
  private final Path folder;
  private final int series;
  private final String model;
  private final String heap;
  private final int step;
  private final int rounds;

  private Scale(String[] args, VictoriaMetrics server) throws IOException {
    this.server = server;
    root = Path.of(args[0]);
    folder = Files.createTempDirectory(root.resolve("benchmarks/target"), "scale");
    series = Integer.parseInt(args[1]);
    model = args[2];
    heap = args[3];
    step = Integer.parseInt(args[4]);
    rounds = Integer.parseInt(args[5]);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    try (VictoriaMetrics server =
        VictoriaMetrics.start(
            "-memory.allowedBytes=8GB",
            "-search.maxQueryDuration=10m",
            "-search.maxUniqueTimeseries=10000000")) {
      new Scale(args, server).run();
    }
  }

  private void run() throws IOException, InterruptedException {
    long now = Instant.now().getEpochSecond() / step * step;
    // The data reaches into the future, so that no feeder shares the cores.
    Fleet.load(server, series, now - FIT_STEPS * (long) step, now + (rounds + 10L) * step, step);
    configure();
    System.out.printf("%,d series of %s every %d s, in a heap of %s%n", series, model, step, heap);
    long first;
    try (Child child = start()) {
      first = measure(child);
    }
    try (Child child = start()) {
      long began = System.nanoTime();
      served.await("/ready", child);
      System.out.printf("  ready again after %.1f s%n", (System.nanoTime() - began) / 1e9);
      require(!child.log().contains("fitted on"), "the restart fitted again: " + child.log());
    }
    long whole = wholeSeries(first + (rounds - 1L) * step);
    require(whole == series, "only %d series have each score once".formatted(whole));
  }

  /** Returns the first of the steps that it has measured. */
  private long measure(Child child) throws IOException, InterruptedException {
    long began = System.nanoTime();
    served.await("/health", child);
    awaitRound(child, 1);
    System.out.printf(
        "  start, fit and first round: %.0f s, %.1f CPU-seconds%n",
        (System.nanoTime() - began) / 1e9, child.cpuSoFar());
    // Rounds that began while the first went on are among those that must be on time.
    long first = (Instant.now().getEpochSecond() - QUIET + step - 1) / step * step;
    Pipeline.sleepUntil(first + QUIET);
    double before = child.cpuSoFar();
    List<Double> seconds = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      long due = first + (long) round * step + QUIET + 1;
      Pipeline.sleepUntil(due);
      awaitRound(child, served.sum("tallywatch_rounds_total") + 1);
      seconds.add(System.currentTimeMillis() / 1e3 - due);
    }
    double cpu = (child.cpuSoFar() - before) / rounds;
    long late = served.sum("tallywatch_rounds_late_total");
    System.out.printf(
        "  %d more rounds: %d late, at most %.1f s and on average %.1f s long%n",
        rounds,
        late,
        Collections.max(seconds),
        seconds.stream().mapToDouble(it -> it).average().orElseThrow());
    System.out.printf(
        "  %.2f CPU-seconds a round: %.1f%% of a core; %.1f microseconds a series%n",
        cpu, cpu / step * 100, cpu / series * 1e6);
    System.out.printf(
        "  %d MiB resident at most; %d MiB of heap after a full collection; checkpoint %d MiB%n",
        child.peakResidentMib(),
        child.liveHeapMib(folder.resolve("gc.log")),
        served.sum("tallywatch_checkpoint_bytes") >> 20);
    require(late == 0, late + " rounds were late");
    require(served.sum("tallywatch_checkpoint_failures_total") == 0, "a checkpoint failed");
    return first;
  }

  private void awaitRound(Child child, long count) throws IOException, InterruptedException {
    // Each look costs the child a little, which counts against it.
    while (served.sum("tallywatch_rounds_total") < count) {
      child.requireAlive();
      Thread.sleep(Math.max(100, series / 1_000));
    }
  }

  private void configure() throws IOException {
    Files.writeString(
        folder.resolve("scale.yaml"),
        """
        reader: {datasource_url: '%s', sampling_period: %ds, timeout: 5m, queries: {fleet: {expr: fleet_load}}}
        writer: {datasource_url: '%1$s', timeout: 5m}
        schedulers: {s: {infer_every: %2$ds, fit_window: %3$ds, fit_every: 1000d}}
        models: {m: {class: %4$s, provide_series: [anomaly_score]}}
        """
            .formatted(server.url(), step, FIT_STEPS * step, model));
  }

  private Child start() throws IOException {
    return new Child(
        Pipeline.javaOptions(folder.resolve("gc.log")) + " -Xmx" + heap,
        root.resolve("tallywatch"),
        "run",
        folder.resolve("scale.yaml"),
        "--data-dir=" + folder.resolve("data"),
        "--listen=" + served.address());
  }

  private long wholeSeries(long last) throws IOException {
    String query = "count(count_over_time(anomaly_score[%ds]) == %d)";
    return Pipeline.number(server, query.formatted(rounds * step, rounds), last);
  }

  private static void require(boolean condition, String failure) {
    if (!condition) {
      throw new IllegalStateException(failure);
    }
  }
}
