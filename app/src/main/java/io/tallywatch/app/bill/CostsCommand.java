package io.tallywatch.app.bill;

import io.tallywatch.app.costs.Costs;
import io.tallywatch.app.costs.Moments;
import io.tallywatch.app.run.ActionWord;
import io.tallywatch.app.run.ConfigFlags;
import io.tallywatch.config.Config;
import io.tallywatch.config.ConfigFiles;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.models.internal.Spelling;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.internal.analysis.BillChange;
import io.tallywatch.rating.internal.analysis.WhatIf;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.Selection;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Analyses the ledger, and changes nothing in it. */
@Command(
    name = "costs",
    header = "Find what is abnormal, why the bill moved, and where it is heading.",
    customSynopsis = "tallywatch costs anomalies|change|budgets|checks|what-if [OPTIONS] CONFIG...",
    description = {
      "anomalies  usage above the usual, ranked by what it has cost.",
      "change     the change from an earlier range: prices, new and ended resources, usage.",
      "budgets    this month's forecast for each scope, beside its budget.",
      "checks     periods that rest on a gap, a reset or a quiet meter, and unpriced usage.",
      "what-if    the stored usage under the price list in --prices.",
      "With no range, they cover the last 14 days."
    },
    preprocessor = ActionWord.class)
public final class CostsCommand implements Callable<Integer>, ActionWord.Taker {
  private static final List<String> ACTIONS =
      List.of("anomalies", "change", "budgets", "checks", "what-if");

  @Mixin ConfigFlags flags = new ConfigFlags();
  @Mixin RangeFlags times = new RangeFlags();

  @Option(names = "--scope", paramLabel = "ID", description = "Only this scope; repeatable.")
  List<String> scopes = new ArrayList<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), json or csv.")
  Format format = Format.TABLE;

  @Option(
      names = "--prices",
      paramLabel = "FILE",
      description = "For what-if: a YAML file with currency and prices.")
  @Nullable Path prices;

  @Option(
      names = "--before-from",
      paramLabel = "TIME",
      description =
          "For change: where the earlier range begins. Default: as long a time just before.")
  @Nullable String beforeFrom;

  @Option(names = "--before-to", paramLabel = "TIME", description = "Where that range ends.")
  @Nullable String beforeTo;

  private final Console console;
  private String action = "";

  public CostsCommand(Console console) {
    this.console = console;
  }

  @Override
  public void take(String word) {
    action = word;
  }

  @Override
  public Integer call() {
    checkFlags();
    Config config = Configs.load(flags, console);
    RatingSettings rating = Configs.rating(config);
    PriceList other =
        prices == null
            ? null
            : rating.readPrices(
                ConfigFiles.named(prices).stream()
                    .findFirst()
                    .orElseThrow(
                        () -> Failures.usage("--prices %s does not exist".formatted(prices))),
                warning -> console.warning(warning.toString()));
    try (LedgerStore ledger = flags.ledgerPlace(config).openExisting(console);
        Costs costs = new Costs(rating, ledger, Clock.systemUTC())) {
      Period range = times.isGiven() ? times.range(rating.zone(), costs.now()) : costs.recently();
      Set<String> chosen = scopes.isEmpty() ? null : Set.copyOf(scopes);
      CostTables tables = new CostTables(format, rating.zone(), console.out());
      if (other != null) {
        tables.whatIf(
            WhatIf.of(
                costs.books(),
                new Selection(range.begin(), range.end(), chosen, null, Map.of()),
                other),
            range);
      } else if (action.equals("change")) {
        tables.change(BillChange.of(costs.books(), before(costs, range), range, chosen));
      } else {
        review(costs, range, chosen, tables);
      }
      warnOfUnknownScopes(ledger, rating);
    }
    return 0;
  }

  private void review(Costs costs, Period range, @Nullable Set<String> chosen, CostTables tables) {
    Costs.Reviewed reviewed = costs.review(range, chosen);
    switch (action) {
      case "anomalies" -> tables.anomalies(reviewed.review().anomalies(), range);
      case "budgets" -> tables.outlooks(reviewed.review().outlooks());
      default -> tables.flags(reviewed.review().flags(), range);
    }
    if (!reviewed.note().isEmpty() && !action.equals("checks")) {
      console.warning(reviewed.note());
    }
  }

  private Period before(Costs costs, Period range) {
    ZoneId zone = costs.settings().zone();
    return beforeFrom == null || beforeTo == null
        ? costs.before(range)
        : new Period(
            Moments.parse("--before-from", beforeFrom, zone, costs.now()),
            Moments.parse("--before-to", beforeTo, zone, costs.now()));
  }

  private void warnOfUnknownScopes(LedgerStore ledger, RatingSettings rating) {
    List<String> known = ledger.progress().scopes().stream().map(Scope::id).toList();
    Stream.concat(
            scopes.stream(), action.equals("budgets") ? rating.budgeted().stream() : Stream.of())
        .filter(scope -> !known.contains(scope))
        .distinct()
        .forEach(
            scope ->
                console.warning(
                    "the ledger has never rated a scope '%s'%s"
                        .formatted(scope, Spelling.hint(scope, known))));
  }

  private void checkFlags() {
    if (!ACTIONS.contains(action)) {
      throw Failures.usage(
          "costs needs one of %s as its first word%s"
              .formatted(String.join(", ", ACTIONS), Spelling.hint(action, ACTIONS)));
    }
    if ((prices != null) != action.equals("what-if")) {
      throw Failures.usage("--prices FILE goes with what-if, which needs it");
    }
    if ((beforeFrom == null) != (beforeTo == null)
        || (beforeFrom != null && !action.equals("change"))) {
      throw Failures.usage("--before-from and --before-to go together, and only with change");
    }
    if (format == Format.FOCUS) {
      throw Failures.usage("costs prints table, json or csv");
    }
  }
}
