package io.tallywatch.benchmarks.process;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.rating.internal.pricing.Rule;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Terms;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Measures rated points per CPU-second of the whole process, beside CloudKitty's worker on the same
 * VictoriaMetrics. Arguments: the project's folder, the Python to use, scopes, resources, periods,
 * and whether to run the peer.
 */
public final class Rating {
  private static final int PEER_SCOPE_PERIODS = 2_400;
  private static final String BOTH_COMPILERS = "-XX:TieredStopAtLevel=4";

  private final Path root;
  private final String python;
  private final List<String> sizes;
  private final VictoriaMetrics server;
  private final Path folder;
  private final JsonNode job;

  private record Run(double cpu, BigDecimal total, long points) {}

  private Rating(String[] args, VictoriaMetrics server) throws IOException, InterruptedException {
    this.root = Path.of(args[0]);
    this.python = args[1];
    this.sizes = List.of("--scopes=" + args[2], "--resources=" + args[3], "--periods=" + args[4]);
    this.server = server;
    this.folder = Files.createDirectories(root.resolve("benchmarks/target/rating"));
    this.job = peer("describe");
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    try (VictoriaMetrics server = VictoriaMetrics.start("-memory.allowedBytes=2GB")) {
      new Rating(args, server).measure(Boolean.parseBoolean(args[5]));
    }
  }

  private void measure(boolean withPeer) throws IOException, InterruptedException {
    peer("load");
    configure();
    Instant begin = Instant.parse(job.get("begin").asText());
    Instant end = Instant.parse(job.get("end").asText());
    double optimisedStartUp = startUp(begin, BOTH_COMPILERS);
    Run optimised = rate(begin, end, BOTH_COMPILERS);
    double startUp = startUp(begin, "");
    Run ours = rate(begin, end, "");
    long points =
        job.get("scopes").asLong() * job.get("resources").asLong() * job.get("periods").asLong();
    if (ours.points() != points) {
      throw new IllegalStateException(
          "the ledger holds %d points, not %d".formatted(ours.points(), points));
    }

    System.out.printf(
        "rating, %s scopes x %s resources x %s periods%n",
        job.get("scopes"), job.get("resources"), job.get("periods"));
    double peer = Double.NaN;
    if (withPeer) {
      Run theirs = ratePeer();
      // The peer prints six places, of costs that passed through a binary float.
      double slack = 1e-5 + 1e-9 * theirs.total().doubleValue();
      if (theirs.points() != points
          || theirs.total().subtract(ours.total()).abs().doubleValue() > slack) {
        throw new IllegalStateException("CloudKitty gave %s, and we %s".formatted(theirs, ours));
      }
      peer = points / theirs.cpu();
      Pipeline.report("CloudKitty", peer, peer);
    }
    Pipeline.report("tallywatch", points / (ours.cpu() - startUp), peer);
    Pipeline.report("  with start-up", points / ours.cpu(), peer);
    Pipeline.report(
        "  as java -jar", optimised.points() / (optimised.cpu() - optimisedStartUp), peer);
    System.out.printf("  total: %s%n", ours.total().stripTrailingZeros().toPlainString());
    Pipeline.footer(startUp, folder.resolve("gc.log"));
  }

  private double startUp(Instant begin, String options) throws IOException, InterruptedException {
    Instant dayBefore = begin.minus(Duration.ofDays(1));
    double least = Double.MAX_VALUE;
    for (int run = 0; run < 3; run++) {
      least = Math.min(least, rate(dayBefore, dayBefore.plusSeconds(3_600), options).cpu());
    }
    return least;
  }

  /**
   * CloudKitty's worker leaks file handles on SQLite, so it cannot take many scopes in one run.
   * They all hold the same resources, so it gets a share that divides them, and its figures are
   * scaled.
   */
  private Run ratePeer() throws IOException, InterruptedException {
    int scopes = job.get("scopes").asInt();
    int share = Math.min(scopes, Math.max(1, PEER_SCOPE_PERIODS / job.get("periods").asInt()));
    while (scopes % share != 0) {
      share--;
    }
    int times = scopes / share;
    JsonNode run = peer("worker", "--scopes=" + share);
    return new Run(
        times * run.get("cpu_s").asDouble(),
        new BigDecimal(run.get("total_price").asText()).multiply(BigDecimal.valueOf(times)),
        times * run.get("points").asLong());
  }

  private JsonNode peer(String mode, String... overrides) throws IOException, InterruptedException {
    Path script = root.resolve("../shared/peers/cloudkitty_throughput.py");
    return Child.json(
        Stream.concat(
                Stream.of(python, script, "--mode=" + mode, "--url=" + server.url()),
                Stream.concat(sizes.stream(), Stream.of(overrides)))
            .toArray());
  }

  private void configure() throws IOException {
    List<String> scopes = new ArrayList<>();
    job.get("scope_ids").forEach(id -> scopes.add(id.asText()));
    Path metrics =
        Files.writeString(folder.resolve("metrics.yml"), job.get("metrics_yml").toString());
    Files.writeString(
        folder.resolve("cloudkitty.conf"),
        """
        [DEFAULT]
        auth_strategy = noauth
        [collect]
        collector = prometheus
        metrics_conf = %s
        [collector_prometheus]
        prometheus_url = %s/api/v1
        [fetcher]
        backend = source
        [fetcher_source]
        sources = %s
        """
            .formatted(metrics, server.url(), String.join(",", scopes)));
  }

  /** Rates into a new ledger that holds only the rules. */
  private Run rate(Instant from, Instant to, String options)
      throws IOException, InterruptedException {
    Path file = newLedger(folder);
    try (LedgerStore ledger = LedgerStore.of(Ledgers.open(file))) {
      addRules(new Rules(ledger.rules(), Clock.systemUTC(), true));
    }
    double cpu;
    try (Child child =
        new Child(
            Pipeline.javaOptions(folder.resolve("gc.log")) + " " + options,
            root.resolve("tallywatch"),
            "rate",
            "--config-file=" + folder.resolve("cloudkitty.conf"),
            "--data-dir=" + folder,
            "--from=" + from,
            "--to=" + to)) {
      cpu = child.finish();
    }
    try (LedgerStore ledger = LedgerStore.of(Ledgers.open(file))) {
      List<Total> totals = ledger.summarize(Selection.of(from, to), List.of());
      return totals.isEmpty()
          ? new Run(cpu, BigDecimal.ZERO, 0)
          : new Run(cpu, totals.get(0).price(), totals.get(0).points());
    }
  }

  /** Clears the place of a data folder's ledger. */
  static Path newLedger(Path folder) throws IOException {
    for (String suffix : List.of("", "-wal", "-shm")) {
      Files.deleteIfExists(folder.resolve("ledger.db" + suffix));
    }
    return folder.resolve("ledger.db");
  }

  private void addRules(Rules rules) {
    rules.setModule("hashmap", true, null);
    Map<String, String> services = new HashMap<>();
    Map<String, String> fields = new HashMap<>();
    for (JsonNode given : job.get("rules")) {
      String service =
          services.computeIfAbsent(
              given.get("service").asText(), name -> rules.addService(name).id());
      String parent =
          given.has("field")
              ? fields.computeIfAbsent(
                  given.get("field").asText(), name -> rules.addField(service, name).id())
              : service;
      Rule.Type type = Rule.Type.parse(given.get("type").asText());
      Rule rule = new Rule(parent, type, new BigDecimal(given.get("cost").asText()), null, null);
      if (given.has("level")) {
        rules.addThreshold(rule, new BigDecimal(given.get("level").asText()));
      } else {
        rules.addMapping(rule, Terms.NONE.withValue(given.path("value").textValue()), false);
      }
    }
  }
}
