package io.tallywatch.app.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tallywatch.app.costs.Costs;
import io.tallywatch.config.ConfigFile;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.engine.Tally;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.models.Models;
import io.tallywatch.rating.internal.analysis.BillChange;
import io.tallywatch.rating.internal.analysis.CostAnomaly;
import io.tallywatch.rating.internal.analysis.Flag;
import io.tallywatch.rating.internal.analysis.Review;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Selection;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleCloudTest {
  @ParameterizedTest
  @CsvSource({
    "21, 2026-02-01T00:07:00Z",
    "22, 2026-03-09T09:58:00Z",
    "23, 2026-06-20T23:31:00Z",
    "24, 2026-09-16T14:00:00Z"
  })
  void analysisFindsAndExplainsWhatWasPlantedAndNothingElse(long seed, Instant now) {
    SampleCloud cloud = new SampleCloud(seed, now);
    SampleUsage planted = cloud.usage;
    Clock clock = Clock.fixed(now, ZoneOffset.UTC);
    RatingSettings rating =
        new ConfigLoader(Map.of(), Models.load())
            .load(List.of(new ConfigFile("demo", cloud.config("http://a"))))
            .rating()
            .orElseThrow();
    Function<LedgerStore, Tally.Builder> meters =
        ledger ->
            rating.tally(ledger).clock(clock).sources((expression, time, receiver) -> {}, cloud);
    try (LedgerStore ledger = LedgerStore.of(Ledgers.inMemory());
        Tally tally = meters.apply(ledger).build();
        Costs costs = new Costs(rating, ledger, clock, meters)) {
      tally.rate(cloud.span().begin(), now);

      Review review = costs.review(costs.recently(), null).review();
      BillChange change =
          BillChange.of(costs.books(), costs.before(costs.recently()), costs.recently(), null);

      assertThat(review.anomalies())
          .extracting(CostAnomaly::scope, CostAnomaly::type, CostAnomaly::ongoing)
          .containsExactly(tuple("research", "gpu", true), tuple("analytics", "storage", true));
      CostAnomaly job = review.anomalies().get(0);
      double hours = (now.toEpochMilli() - planted.runawaySince) / 3.6e6;
      assertThat(job.excess().doubleValue())
          .isCloseTo(hours * SampleUsage.RUNAWAY_GPUS * 2.40, withinPercentage(10));
      assertThat(job.resources())
          .extracting(one -> one.labels().get("resource"))
          .containsExactly("sweep-1", "sweep-2", "sweep-3");
      assertThat(review.anomalies().get(1).resources())
          .extracting(one -> one.labels().get("resource"))
          .containsExactly(SampleUsage.LEAKING);
      assertThat(review.flags())
          .filteredOn(flag -> flag.kind() == Flag.Kind.QUIET)
          .extracting(Flag::scope, Flag::type)
          .containsExactly(tuple("search", "egress"));
      BigDecimal dearerHours =
          ledger
              .summarize(
                  Selection.of(Instant.ofEpochMilli(planted.dearerSince), now)
                      .withLabel("flavor", Set.of("large")),
                  List.of())
              .get(0)
              .qty();
      assertThat(change.total().prices())
          .isEqualByComparingTo(dearerHours.multiply(new BigDecimal("0.06")));
    }
  }
}
