package io.tallywatch.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Runs the shipped paging rules over stored scores, with the real vmalert. */
public final class RuleReplay {
  public static final Path RULES = Shared.projectRoot().resolve("deploy/alerts/anomalies.yaml");

  /**
   * One alert, from its first firing minute to its last: one page.
   *
   * @param job empty for the alert on many services
   */
  public record Firing(String job, long begin, long end) {}

  /** The server needs this flag: vmalert evaluates the minute where two requests meet twice. */
  public static final String DEDUPLICATE = "-dedup.minScrapeInterval=1ms";

  private RuleReplay() {}

  /** Times are Unix milliseconds, on whole minutes. The result is oldest first. */
  public static List<Firing> run(VictoriaMetrics vm, long from, long to)
      throws IOException, InterruptedException {
    vm.flush();
    Process vmalert =
        new ProcessBuilder(
                Server.find("vmalert").toString(),
                "-rule=" + RULES,
                "-datasource.url=" + vm.url(),
                "-datasource.queryStep=1m",
                "-remoteWrite.url=" + vm.url(),
                "-remoteWrite.flushInterval=200ms",
                "-replay.rulesDelay=4s",
                "-replay.timeFrom=" + Instant.ofEpochMilli(from),
                "-replay.timeTo=" + Instant.ofEpochMilli(to))
            .redirectErrorStream(true)
            .start();
    CompletableFuture<String> log =
        CompletableFuture.supplyAsync(
            () -> vmalert.inputReader().lines().collect(Collectors.joining("\n")));
    // Each rule must see all that the one before it wrote.
    while (!vmalert.waitFor(500, TimeUnit.MILLISECONDS)) {
      vm.flush();
    }
    if (vmalert.exitValue() != 0) {
      throw new IOException("vmalert failed:\n" + log.join());
    }
    List<Firing> firings = new ArrayList<>();
    for (RawSeries alert : vm.export("ALERTS{alertstate=\"firing\"}")) {
      List<Long> times = alert.times().stream().sorted().toList();
      int first = 0;
      for (int at = 1; at <= times.size(); at++) {
        if (at == times.size() || times.get(at) - times.get(at - 1) > 90_000) {
          firings.add(
              new Firing(
                  alert.labels().getOrDefault("job", ""), times.get(first), times.get(at - 1)));
          first = at;
        }
      }
    }
    firings.sort(Comparator.comparingLong(Firing::begin));
    return firings;
  }
}
