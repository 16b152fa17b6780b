package io.tallywatch.app.bill;

import io.tallywatch.app.costs.Moments;
import io.tallywatch.app.run.ActionWord;
import io.tallywatch.app.run.ConfigFlags;
import io.tallywatch.app.takeover.CloudKitty;
import io.tallywatch.app.takeover.HistoryImport;
import io.tallywatch.app.takeover.RuleImport;
import io.tallywatch.config.Config;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Progress;
import io.tallywatch.console.Words;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.Scope;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Copies a running CloudKitty's books into the ledger. */
@Command(
    name = "import",
    header = "Copy rules, scopes and rated history from a running CloudKitty.",
    customSynopsis = "tallywatch import cloudkitty --url=URL [OPTIONS] CONFIG...",
    description =
        "It changes nothing in CloudKitty. Run it again to go on, or to fetch what is new.",
    preprocessor = ActionWord.class)
public final class ImportCommand implements Callable<Integer>, ActionWord.Taker {
  @Mixin ConfigFlags flags = new ConfigFlags();
  @Mixin CloudKittyFlags remote = new CloudKittyFlags();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description =
          "Copy the history from here on, even if it was copied before. Default: all that is missing.")
  @Nullable String from;

  @Option(
      names = "--accept-losses",
      description =
          "Let rating begin although the things that are listed could not be carried over.")
  boolean acceptLosses;

  private final Console console;
  private String source = "";

  public ImportCommand(Console console) {
    this.console = console;
  }

  @Override
  public void take(String word) {
    source = word;
  }

  @Override
  public Integer call() {
    if (!source.equalsIgnoreCase("cloudkitty")) {
      throw Failures.usage(
          "import must be followed by cloudkitty (see 'tallywatch import --help')");
    }
    Config config = Configs.load(flags, console);
    RatingSettings rating = Configs.rating(config);
    Instant begin =
        from == null ? null : Moments.parse("--from", from, rating.zone(), Instant.now());
    try (CloudKitty server = remote.open(rating, console);
        LedgerStore ledger = flags.openLedger(config, console)) {
      PrintWriter out = console.out();
      RuleImport.Result rules = RuleImport.run(server, ledger);
      out.println(
          "Rules: %s, %d of them new, changed or removed."
              .formatted(Words.count(rules.found(), "object"), rules.changed()));
      HistoryImport.Result history;
      try (Progress progress = new Progress(console, "importing")) {
        history = HistoryImport.run(server, ledger, begin, progress::set);
      }
      out.println(
          "History: %s; copied %s with %s."
              .formatted(
                  Words.count(history.scopes(), "scope"),
                  Words.count(history.periods(), "scope-period"),
                  Words.count(history.points(), "point")));
      return finish(
          ledger, Stream.concat(rules.losses().stream(), history.losses().stream()).toList());
    }
  }

  private int finish(LedgerStore ledger, List<String> losses) {
    PrintWriter out = console.out();
    out.println(
        losses.isEmpty()
            ? "Each scope's total equals CloudKitty's, and nothing was left behind."
            : "Not carried over:");
    losses.forEach(loss -> out.println("  - " + Words.oneLine(loss)));
    if (!losses.isEmpty() && !acceptLosses) {
      console.error(
          "the import is incomplete%s; mend what is listed and run it again, or add --accept-losses"
              .formatted(ledger.imports().isAwaited() ? ", so nothing is rated yet" : ""));
      return Failures.FAILED;
    }
    ledger.imports().end();
    ledger.progress().scopes().stream()
        .filter(Scope::active)
        .flatMap(scope -> Stream.ofNullable(scope.next()))
        .min(Instant::compareTo)
        .ifPresent(next -> out.println("Rating goes on from %s.".formatted(next)));
    return 0;
  }
}
