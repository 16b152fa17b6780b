package io.tallywatch.app.bill;

import io.tallywatch.app.costs.Costs;
import io.tallywatch.app.costs.Moments;
import io.tallywatch.app.run.ActionWord;
import io.tallywatch.app.run.ConfigFlags;
import io.tallywatch.config.Config;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Table;
import io.tallywatch.console.Words;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.analysis.Flag;
import io.tallywatch.rating.internal.analysis.Review;
import io.tallywatch.rating.internal.analysis.Unrated;
import io.tallywatch.rating.internal.store.Closing;
import io.tallywatch.rating.internal.store.Closings;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.StatementLine;
import io.tallywatch.rating.ledger.Selection;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Makes a month's bills final. */
@Command(
    name = "close",
    header = "Check a month, freeze it for good, and write a statement for each scope.",
    customSynopsis = "tallywatch close MONTH [OPTIONS] CONFIG...",
    description = {
      "MONTH is such as 2026-06 or last-month. For a month that is closed, it writes the same statements again.",
      "A later correction becomes an adjustment in the open month."
    },
    preprocessor = ActionWord.class)
public final class CloseCommand implements Callable<Integer>, ActionWord.Taker {
  @Mixin ConfigFlags flags = new ConfigFlags();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Gets a folder for the month. Default: statements.")
  Path out = Path.of("statements");

  @Option(
      names = {"--dry-run", "--dryRun"},
      description = "Run the checks and print the totals; freeze and write nothing.")
  boolean dryRun;

  @Option(names = "--force", description = "Close the month although some of it is not rated.")
  boolean force;

  private final Console console;
  private String word = "";

  public CloseCommand(Console console) {
    this.console = console;
  }

  @Override
  public void take(String word) {
    this.word = word;
  }

  @Override
  public Integer call() {
    if (!word.strip().matches(RangeFlags.MONTH)) {
      throw Failures.usage("close needs a month as its first word, such as 2026-06 or last-month");
    }
    Config config = Configs.load(flags, console);
    RatingSettings rating = Configs.rating(config);
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Period range =
        Span.MONTH.around(Moments.parse("MONTH", word, rating.zone(), now), rating.zone());
    YearMonth month = YearMonth.from(range.begin().atZone(rating.zone()));
    if (range.end().isAfter(now)) {
      throw Failures.usage(
          "%s has not ended; 'tallywatch report --month %s' shows it so far"
              .formatted(month, month));
    }
    try (LedgerStore ledger = flags.ledgerPlace(config).openExisting(console)) {
      Closings closings = ledger.closings();
      if (closings.all().stream().anyMatch(one -> one.month().equals(month))) {
        console.note("%s is closed already, and its statements stay as they were".formatted(month));
      } else if (!check(ledger, rating, range)) {
        return Failures.FAILED;
      } else if (dryRun) {
        printTotals(closings.draft(range, rating.currency()));
        console.note("nothing was frozen or written");
        return 0;
      }
      Statements statements = dryRun ? null : new Statements(out.resolve(month.toString()));
      Closing closing =
          closings.close(
              new Closing(month, range, rating.zone(), rating.issuer(), now), rating.currency());
      List<StatementLine> lines = closings.lines(month);
      printTotals(lines);
      if (statements != null) {
        int count = statements.write(closing, lines);
        console
            .out()
            .println(
                "%s is closed. Wrote %s to %s."
                    .formatted(
                        month, Words.count(count, "statement"), out.resolve(month.toString())));
      }
    }
    return 0;
  }

  /** Prints what the checks find, and returns whether the month may be closed. */
  private boolean check(LedgerStore ledger, RatingSettings rating, Period range) {
    try (Costs costs = new Costs(rating, ledger, Clock.systemUTC())) {
      List<Flag> found = Review.of(costs.books(), range, null, Unrated.NONE, scope -> null).flags();
      new CostTables(Format.TABLE, rating.zone(), console.out()).flags(found, range);
      console.out().println();
    }
    Selection all = Selection.of(range.begin(), range.end());
    List<String> open =
        new ArrayList<>(
            Gaps.unrated(
                new Extract(ledger, all, rating.zone(), rating.currency(), Format.TABLE, console)));
    ledger.progress().tasks().stream()
        .filter(
            task ->
                !task.isFinished()
                    && task.next().isBefore(range.end())
                    && !task.end().isBefore(range.begin()))
        .findFirst()
        .ifPresent(task -> open.add("scope '%s' is being reprocessed".formatted(task.scope())));
    open.forEach(console::warning);
    if (!open.isEmpty() && !force && !dryRun) {
      console.error(
          "the month is not wholly rated, and stays open; finish it with 'tallywatch rate --month',"
              + " or add --force to bill the rest later as an adjustment");
      return false;
    }
    return true;
  }

  private void printTotals(List<StatementLine> lines) {
    Table table = new Table("SCOPE", "TOTAL", "CURRENCY");
    table.alignRight(1);
    Statements.byScope(lines)
        .forEach(
            (scope, own) ->
                Statements.totals(own)
                    .forEach(
                        (currency, total) -> table.add(scope, total.toPlainString(), currency)));
    table.print(console.out());
  }
}
