package io.tallywatch.benchmarks.process;

import io.tallywatch.testkit.Loopback;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/**
 * Times the start of a small service, and weighs it while it fits and scores. Arguments: the
 * project's folder, and the rounds to wait for.
 */
public final class Sidecar {
  private static final int SERIES = 1_000;
  private static final int STARTS = 5;
  private static final int STEP = 60;
  private static final int FIT_DAYS = 14;

  private Sidecar() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path root = Path.of(args[0]);
    Path folder = Files.createTempDirectory(root.resolve("benchmarks/target"), "sidecar");
    try (VictoriaMetrics server = VictoriaMetrics.start("-memory.allowedBytes=2GB")) {
      long now = Instant.now().getEpochSecond() / STEP * STEP;
      Fleet.load(server, SERIES, now - FIT_DAYS * 86_400L, now + 3_600, STEP);
      Files.writeString(
          folder.resolve("sidecar.yaml"),
          """
          reader: {datasource_url: '%s', sampling_period: %ds, queries: {fleet: {expr: fleet_load}}}
          writer: {datasource_url: '%1$s'}
          schedulers: {s: {infer_every: %2$ds, fit_window: %3$dd, fit_every: 1000d}}
          models: {m: {class: adaptive}}
          """
              .formatted(server.url(), STEP, FIT_DAYS));
      System.out.printf("%,d series of adaptive, fitted on %d days%n", SERIES, FIT_DAYS);
      run(root, folder, Integer.parseInt(args[1]));
      for (int start = 1; start < STARTS; start++) {
        run(root, folder, 0);
      }
    }
  }

  private static void run(Path root, Path folder, int rounds)
      throws IOException, InterruptedException {
    Served served = new Served(Loopback.freeAddress());
    long began = System.nanoTime();
    try (Child child =
        new Child(
            System.getenv().getOrDefault("JAVA_OPTS", ""),
            root.resolve("tallywatch"),
            "run",
            folder.resolve("sidecar.yaml"),
            "--watch",
            "--data-dir=" + folder.resolve("data"),
            "--listen=" + served.address())) {
      served.await("/health", child);
      double healthy = (System.nanoTime() - began) / 1e9;
      served.await("/ready", child);
      double ready = (System.nanoTime() - began) / 1e9;
      while (served.sum("tallywatch_rounds_total") < rounds) {
        Thread.sleep(1_000);
      }
      System.out.printf(
          "  healthy after %.2f s, ready after %.1f s; %d MiB resident at most, %.1f CPU-seconds%n",
          healthy, ready, child.peakResidentMib(), child.cpuSoFar());
    }
  }
}
