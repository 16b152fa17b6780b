package io.tallywatch.app.demo;

import static java.util.Objects.requireNonNullElse;

import io.tallywatch.app.costs.Costs;
import io.tallywatch.app.run.RunCommand;
import io.tallywatch.config.ConfigFile;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Address;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Logs;
import io.tallywatch.console.Progress;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.engine.Tally;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.models.Models;
import io.tallywatch.rating.internal.store.LedgerStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the engine on a sample cloud: to a report, behind the web UI, or into files. */
@Command(
    name = "demo",
    description =
        "Find the incidents in a generated sample cloud and bill its projects, with no server.")
public final class DemoCommand implements Callable<Integer> {
  /** The report is of a fixed moment, so that a seed always gives the same. */
  private static final Instant REPORTED = Instant.parse("2025-03-20T16:21:00Z");

  private static final String USUAL_URL = "http://localhost:8428";

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Varies the sample's noise and its incidents. Default: 1.")
  long seed = 1;

  @Option(
      names = "--serve",
      description = "Run the service on the sample, with the web UI, until stopped.")
  boolean serve;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where --serve listens. Default: 127.0.0.1:8490.")
  @Nullable String listen;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write the sample for VictoriaMetrics' /api/v1/import, with its config.")
  @Nullable Path out;

  private final Console console;
  private final Logs logs;

  public DemoCommand(Console console, Logs logs) {
    this.console = console;
    this.logs = logs;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if ((listen != null && !serve) || (out != null && serve)) {
      throw Failures.usage("--listen goes only with --serve, and --out only without it");
    }
    if (serve) {
      return serve(Address.parse(requireNonNullElse(listen, "127.0.0.1:8490")));
    }
    if (out != null) {
      export(out);
    } else {
      report();
    }
    return 0;
  }

  private void report() {
    SampleCloud cloud = new SampleCloud(seed, REPORTED);
    new ServiceReport(console.out()).print(cloud);
    RatingSettings rating = rating(cloud.config(USUAL_URL));
    try (LedgerStore ledger = LedgerStore.of(Ledgers.inMemory());
        Costs costs =
            new Costs(
                rating,
                ledger,
                Clock.fixed(REPORTED, ZoneOffset.UTC),
                same -> tally(rating, same, cloud))) {
      rate(rating, ledger, cloud);
      new CostReport(cloud, costs, console).print();
    }
    console.out().println();
    console.out().println("Next, see it in a browser, or try your own data:");
    console.out().println("  ./tallywatch demo --serve");
    console.out().println("  ./tallywatch detect metrics.csv");
    console
        .out()
        .println(
            "  ./tallywatch detect --url http://localhost:8428 --query 'node_load1' --since 7d");
    console
        .out()
        .println("  ./tallywatch rate examples/chargeback/kubernetes.yaml --from 7d --to today");
  }

  private int serve(Address address) throws IOException, InterruptedException {
    SampleCloud cloud = new SampleCloud(seed, Instant.now());
    Path folder = Files.createTempDirectory("tallywatch-demo");
    console.stop().heed();
    try (SampleServer server = new SampleServer(cloud)) {
      String yaml = cloud.config(server.url());
      Path config = Files.writeString(folder.resolve("tallywatch.yaml"), yaml);
      try (LedgerStore ledger = LedgerStore.of(Ledgers.open(folder.resolve("ledger.db")))) {
        rate(rating(yaml), ledger, cloud);
      }
      console.note(
          "open the address below in a browser; Ctrl-C ends the demo and deletes its data");
      RunCommand run = new RunCommand(console, logs);
      new CommandLine(run)
          .parseArgs("--data-dir=" + folder, "--listen=" + address, config.toString());
      return run.call();
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private void export(Path folder) {
    SampleCloud cloud = new SampleCloud(seed, Instant.now());
    SampleFiles files = SampleFiles.write(cloud, USUAL_URL, folder);
    console
        .out()
        .println("Wrote %s and %s, with these planted:".formatted(files.data(), files.config()));
    CostReport.planted(cloud).forEach(console.out()::println);
  }

  private static RatingSettings rating(String yaml) {
    return new ConfigLoader(Map.of(), Models.load())
        .load(List.of(new ConfigFile("demo", yaml)))
        .rating()
        .orElseThrow();
  }

  private static Tally.Builder tally(RatingSettings rating, LedgerStore ledger, SampleCloud cloud) {
    return rating.tally(ledger).sources((expression, time, receiver) -> {}, cloud);
  }

  private void rate(RatingSettings rating, LedgerStore ledger, SampleCloud cloud) {
    try (Tally tally =
            tally(rating, ledger, cloud).clock(Clock.fixed(cloud.now, ZoneOffset.UTC)).build();
        Progress progress = new Progress(console, "rating")) {
      List<String> failures = tally.rate(cloud.span().begin(), cloud.now, progress::set).failures();
      if (!failures.isEmpty()) {
        throw new TallywatchException(ErrorKind.UNAVAILABLE, failures.get(0));
      }
    }
  }
}
