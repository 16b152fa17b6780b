package io.tallywatch.app.demo;

import static java.util.Objects.requireNonNull;

import io.tallywatch.app.bill.Bill;
import io.tallywatch.app.costs.Costs;
import io.tallywatch.console.Console;
import io.tallywatch.console.Words;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.analysis.BillChange;
import io.tallywatch.rating.internal.analysis.CostAnomaly;
import io.tallywatch.rating.internal.analysis.Flag;
import io.tallywatch.rating.internal.analysis.Review;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * Prints the sample cloud's bill, and only then compares what analysis finds with what was planted.
 */
final class CostReport {
  private final SampleCloud cloud;
  private final Costs costs;
  private final Console console;

  CostReport(SampleCloud cloud, Costs costs, Console console) {
    this.cloud = cloud;
    this.costs = costs;
    this.console = console;
  }

  static List<String> planted(SampleCloud cloud) {
    SampleUsage usage = cloud.usage;
    return List.of(
        "a runaway job on %d GPUs in research since %s"
            .formatted(SampleUsage.RUNAWAY_GPUS, Instant.ofEpochMilli(usage.runawaySince)),
        "a storage leak in analytics since " + Instant.ofEpochMilli(usage.leakSince),
        "a quiet egress meter in search since " + Instant.ofEpochMilli(usage.quietSince),
        "dearer large instances since " + Instant.ofEpochMilli(usage.dearerSince));
  }

  void print() {
    PrintWriter out = console.out();
    Period range = costs.recently();
    out.println("The same cloud's projects, metered by the hour and rated from a price list.");
    Bill.print(costs.books().ledger(), range, console);
    Review review = costs.review(range, null).review();
    BillChange change = BillChange.of(costs.books(), costs.before(range), range, null);
    List<String> findings =
        List.of(
            anomaly(review, "gpu", SampleUsage.RUNAWAY),
            anomaly(review, "storage", SampleUsage.LEAKING),
            review.flags().stream()
                .filter(flag -> flag.kind() == Flag.Kind.QUIET)
                .map(
                    flag ->
                        "%s's %s is quiet since %s, with about %s USD unbilled"
                            .formatted(
                                flag.scope(),
                                flag.type(),
                                flag.begin(),
                                money(requireNonNull(flag.missing()))))
                .findFirst()
                .orElse("missed"),
            change.total().prices().signum() == 0
                ? "missed"
                : "prices explain %s USD of the change of %s USD from the 14 days before"
                    .formatted(money(change.total().prices()), money(change.total().change())));
    out.println();
    out.println("Cost analysis is not told of these either.");
    List<String> planted = planted(cloud);
    for (int i = 0; i < planted.size(); i++) {
      out.println();
      out.println("Planted: " + planted.get(i));
      out.println("Found:   " + findings.get(i));
    }
    out.println();
    out.println(
        "It lists %s in all."
            .formatted(Words.count(review.anomalies().size(), "cost anomaly", "cost anomalies")));
  }

  private static String anomaly(Review review, String type, String culprit) {
    for (CostAnomaly anomaly : review.anomalies()) {
      List<String> names =
          anomaly.resources().stream()
              .map(one -> one.labels().getOrDefault("resource", ""))
              .toList();
      if (anomaly.type().equals(type)
          && names.stream().anyMatch(name -> name.startsWith(culprit))) {
        return "%s's %s has cost %s USD more than expected since %s, through %s"
            .formatted(
                anomaly.scope(),
                type,
                money(anomaly.excess()),
                anomaly.begin(),
                String.join(", ", names));
      }
    }
    return "missed";
  }

  private static String money(BigDecimal amount) {
    return String.format(Locale.ROOT, "%,.2f", amount);
  }
}
