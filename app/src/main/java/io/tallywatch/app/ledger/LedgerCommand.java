package io.tallywatch.app.ledger;

import io.tallywatch.app.run.ActionWord;
import io.tallywatch.app.run.ConfigFlags;
import io.tallywatch.app.run.LedgerPlace;
import io.tallywatch.config.Config;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Words;
import io.tallywatch.ledger.Ledgers;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Backs the ledger up, restores it, or copies it to another database. */
@Command(
    name = "ledger",
    header = "Back the ledger up while it runs, restore it, or copy it to MariaDB.",
    customSynopsis = {
      "tallywatch ledger backup  --file=FILE [--data-dir=DIR] [CONFIG...]",
      "       tallywatch ledger restore --file=FILE [--data-dir=DIR] [CONFIG...]",
      "       tallywatch ledger copy    [--file=FILE | --data-dir=DIR] CONFIG..."
    },
    description = {
      "backup   writes the ledger to a new SQLite file.",
      "restore  checks that file, then fills a missing or empty ledger from it.",
      "copy     does the same from a SQLite ledger into the database that the config names."
    },
    preprocessor = ActionWord.class)
public final class LedgerCommand implements Callable<Integer>, ActionWord.Taker {
  @Mixin ConfigFlags flags = new ConfigFlags();

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "The backup. For copy, the SQLite ledger (default: the one in --data-dir).")
  @Nullable Path file;

  private final Console console;
  private String action = "";

  public LedgerCommand(Console console) {
    this.console = console;
  }

  @Override
  public void take(String word) {
    action = word;
  }

  @Override
  public Integer call() {
    switch (action) {
      case "backup" -> backUp(backupFile(), place().address());
      case "restore" -> copy("Restored", backupFile(), place().address());
      case "copy" -> {
        LedgerPlace place = place();
        if (place.url() == null) {
          throw Failures.usage(
              "ledger copy needs a config that names the target in rating.database or [database] connection");
        }
        copy("Copied", file != null ? file : place.file(), place.address());
      }
      default ->
          throw Failures.usage(
              "ledger must be followed by backup, restore or copy (see 'tallywatch ledger --help')");
    }
    return 0;
  }

  private Path backupFile() {
    if (file == null) {
      throw Failures.usage("ledger %s needs --file FILE, the backup".formatted(action));
    }
    return file;
  }

  private LedgerPlace place() {
    Config config = flags.isGiven() ? flags.load(console).config() : null;
    return flags.ledgerPlace(config);
  }

  private void backUp(Path to, String from) {
    report("Backed up", Ledgers.backUp(from, to), from, Ledgers.url(to));
  }

  private void copy(String verb, Path from, String to) {
    report(verb, Ledgers.copy(Ledgers.url(from), to), Ledgers.url(from), to);
  }

  private void report(String verb, long points, String from, String to) {
    console
        .out()
        .println(
            "%s %s from %s to %s."
                .formatted(
                    verb,
                    Words.count(points, "point"),
                    Ledgers.describe(from),
                    Ledgers.describe(to)));
  }
}
