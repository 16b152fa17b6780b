package io.tallywatch.benchmarks.process;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.analysis.Archive;
import io.tallywatch.rating.internal.analysis.BillChange;
import io.tallywatch.rating.internal.analysis.Books;
import io.tallywatch.rating.internal.analysis.Review;
import io.tallywatch.rating.internal.analysis.Unrated;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.Basis;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Times a summary by scope and type over 10 million points. Argument: the project's folder. */
public final class Summary {
  private static final int SCOPES = 500;
  private static final int PERIODS = 200;
  private static final List<String> TYPES = List.of("instance", "volume.size");
  private static final int POINTS_OF_A_TYPE = 50;
  private static final long POINTS = (long) SCOPES * PERIODS * POINTS_OF_A_TYPE * TYPES.size();
  private static final Instant BEGIN = Instant.parse("2026-05-01T00:00:00Z");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Instant END = BEGIN.plus(HOUR.multipliedBy(PERIODS));

  private Summary() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path root = Path.of(args[0]);
    Path folder = Files.createDirectories(root.resolve("benchmarks/target/summary"));
    Path file = Rating.newLedger(folder);
    BigDecimal total = fill(file);
    System.out.printf(
        "summary by scope and type, %,d points in %,d MiB%n", POINTS, Files.size(file) >> 20);

    try (LedgerStore ledger = LedgerStore.of(Ledgers.open(file))) {
      for (String call : List.of("first call", "second call")) {
        long began = System.nanoTime();
        List<Total> totals =
            ledger.summarize(
                Selection.of(BEGIN, END), List.of(Grouping.Column.SCOPE, Grouping.Column.TYPE));
        report(call, began, totals.stream().map(Total::price).toList(), total);
      }
      analyse(new Books(ledger, new Archive(ledger), ZoneOffset.UTC, HOUR, null, ""));
    }
    long began = System.nanoTime();
    JsonNode rows =
        Child.json(
            root.resolve("tallywatch"),
            "report",
            "--data-dir=" + folder,
            "--from=" + BEGIN,
            "--to=" + END,
            "--by=scope,type",
            "--format=json");
    report(
        "report, with start-up",
        began,
        rows.findValuesAsText("price").stream().map(BigDecimal::new).toList(),
        total);
  }

  private static void analyse(Books books) {
    Instant middle = BEGIN.plus(HOUR.multipliedBy(PERIODS / 2));
    long began = System.nanoTime();
    Review review = Review.of(books, new Period(BEGIN, END), null, Unrated.NONE, scope -> null);
    System.out.printf(
        "  %-22s %5.2f s, %d anomalies%n",
        "review of costs", (System.nanoTime() - began) / 1e9, review.anomalies().size());
    began = System.nanoTime();
    BillChange change =
        BillChange.of(books, new Period(BEGIN, middle), new Period(middle, END), null);
    System.out.printf(
        "  %-22s %5.2f s, %d lines%n",
        "change between halves", (System.nanoTime() - began) / 1e9, change.lines().size());
  }

  private static void report(String what, long began, List<BigDecimal> prices, BigDecimal total) {
    System.out.printf("  %-22s %5.2f s%n", what, (System.nanoTime() - began) / 1e9);
    BigDecimal sum = prices.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    if (prices.size() != SCOPES * TYPES.size() || sum.compareTo(total) != 0) {
      throw new IllegalStateException(
          "%d rows add up to %s, not %s".formatted(prices.size(), sum, total));
    }
  }

  /** Returns the sum of the prices. */
  private static BigDecimal fill(Path file) {
    Random random = new Random(1);
    BigDecimal total = BigDecimal.ZERO;
    Map<String, List<Resource>> scopes = new TreeMap<>();
    for (int i = 0; i < SCOPES; i++) {
      String scope = "scope" + i;
      scopes.put(
          scope,
          IntStream.range(0, POINTS_OF_A_TYPE)
              .mapToObj(id -> new Resource(Map.of("project_id", scope, "id", "r" + id), Map.of()))
              .toList());
    }
    try (LedgerStore ledger = LedgerStore.of(Ledgers.open(file))) {
      ledger
          .progress()
          .addScopes(
              scopes.keySet().stream()
                  .map(
                      id ->
                          new Scope(
                              id, "project_id", "source", "prometheus", true, BEGIN, null, null))
                  .toList());
      Basis basis = new Basis(0, ledger.keep("{}"), null);
      for (Instant begin = BEGIN; begin.isBefore(END); begin = begin.plus(HOUR)) {
        Period period = Period.of(begin, HOUR);
        LocalDate day = LocalDate.ofInstant(begin, ZoneOffset.UTC);
        List<RatedPeriod> batch = new ArrayList<>();
        for (Map.Entry<String, List<Resource>> scope : scopes.entrySet()) {
          List<Entry> entries = new ArrayList<>();
          for (String type : TYPES) {
            List<Point> points = new ArrayList<>();
            for (Resource resource : scope.getValue()) {
              BigDecimal qty = BigDecimal.valueOf(random.nextInt(500_000), 3);
              BigDecimal price = qty.multiply(BigDecimal.valueOf(475, 6));
              points.add(new Point(resource, qty, price, true));
              total = total.add(price);
            }
            entries.add(
                new Entry(
                    scope.getKey(),
                    period,
                    type,
                    "unit",
                    "",
                    Entry.Origin.RATED,
                    day,
                    basis,
                    points));
          }
          batch.add(new RatedPeriod(scope.getKey(), period, basis, entries, 0));
        }
        ledger.fill(batch);
      }
    }
    return total;
  }
}
