package io.tallywatch.app.bill;

import io.tallywatch.app.bill.sheet.Column;
import io.tallywatch.app.bill.sheet.Sheet;
import io.tallywatch.app.run.ConfigFlags;
import io.tallywatch.app.takeover.CloudKitty;
import io.tallywatch.app.takeover.Difference;
import io.tallywatch.app.takeover.RuleImport;
import io.tallywatch.app.takeover.SideBySide;
import io.tallywatch.config.Config;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Progress;
import io.tallywatch.console.Words;
import io.tallywatch.engine.Tally;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.LedgerStore;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows where tallywatch would bill otherwise than a running CloudKitty did. */
@Command(
    name = "compare",
    header = "Rate a range beside a running CloudKitty, and explain each difference.",
    description = "It stores no bill. The exit status is 1 if anything differs.")
public final class CompareCommand implements Callable<Integer> {
  @Mixin ConfigFlags flags = new ConfigFlags();
  @Mixin CloudKittyFlags remote = new CloudKittyFlags();
  @Mixin RangeFlags times = new RangeFlags();

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), json or csv.")
  Format format = Format.TABLE;

  private final Console console;

  public CompareCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    if (!times.hasBothEnds() || format == Format.FOCUS) {
      throw Failures.usage(
          "compare needs --from and --to, or --month, and prints table, json or csv");
    }
    Config config = Configs.load(flags, console);
    RatingSettings rating = Configs.rating(config);
    Period range = times.range(rating.zone(), Instant.now());
    try (CloudKitty server = remote.open(rating, console);
        LedgerStore own = flags.openLedger(config, console);
        LedgerStore scratch = LedgerStore.of(Ledgers.inMemory())) {
      boolean borrows = own.rules().version() == 0 && rating.prices() == null;
      if (borrows) {
        console.note("the ledger has no rules yet, so CloudKitty's are used");
        RuleImport.run(server, scratch)
            .losses()
            .forEach(loss -> console.warning("left out " + loss));
      }
      LedgerStore ledger = borrows ? scratch : own;
      SideBySide.Result result;
      try (Tally tally = rating.tally(ledger).build();
          Progress progress = new Progress(console, "comparing")) {
        result = SideBySide.run(server, ledger, tally, range, progress::set);
      }
      return print(result, rating.zone());
    }
  }

  private int print(SideBySide.Result result, ZoneId zone) {
    if (result.compared() == 0) {
      throw Failures.usage("CloudKitty has rated nothing in this range yet; choose an earlier one");
    }
    if (result.unrated() > 0) {
      console.warning(
          "left out %s that CloudKitty has not rated"
              .formatted(Words.count(result.unrated(), "scope-period")));
    }
    List<Column<Difference>> columns =
        List.of(
            Column.text("scope", Difference::scope),
            Column.text("type", Difference::type),
            Column.text("begin", one -> RangeFlags.spell(one.period().begin(), zone)),
            Column.text("cause", one -> one.cause().toString()),
            Column.count("resources", Difference::resources),
            Column.money("cloudkitty", Difference::theirs),
            Column.money("tallywatch", Difference::ours),
            Column.money("difference", Difference::amount),
            Column.text("example", Difference::example));
    Sheet<Difference> sheet = format.open(columns, console.out());
    result.differences().forEach(sheet::add);
    sheet.end();
    String verdict =
        "%s in %s: CloudKitty billed %s, and tallywatch comes to %s."
            .formatted(
                result.differences().isEmpty()
                    ? "No difference"
                    : Words.count(result.differences().size(), "difference"),
                Words.count(result.compared(), "scope-period"),
                Column.plain(result.theirs().setScale(9, RoundingMode.HALF_EVEN)),
                Column.plain(result.ours().setScale(9, RoundingMode.HALF_EVEN)));
    if (format == Format.TABLE) {
      console.out().println(verdict);
    } else {
      console.note(verdict);
    }
    return result.differences().isEmpty() ? 0 : Failures.FAILED;
  }
}
