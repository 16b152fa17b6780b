package io.tallywatch.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.PriceList.Price;
import io.tallywatch.rating.QueryMeter;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.ScopeFetcher;
import io.tallywatch.rating.internal.analysis.Archive;
import io.tallywatch.rating.internal.analysis.BillChange;
import io.tallywatch.rating.internal.analysis.Books;
import io.tallywatch.rating.internal.analysis.CostAnomaly;
import io.tallywatch.rating.internal.analysis.Flag;
import io.tallywatch.rating.internal.analysis.Outlook;
import io.tallywatch.rating.internal.analysis.Review;
import io.tallywatch.rating.internal.analysis.Unrated;
import io.tallywatch.rating.internal.analysis.WhatIf;
import io.tallywatch.rating.internal.pricing.Rule;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Terms;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Rates made-up usage with a real tally, and analyses the ledger. Times are hours since 1 June. */
class CostAnalysisTest {
  private static final Instant JUNE = Instant.parse("2026-06-01T00:00:00Z");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final int DAYS = 12;
  private static final int END = DAYS * 24;

  private final LedgerStore ledger = LedgerStore.of(Ledgers.inMemory());
  private final Map<String, DoubleUnaryOperator> usage = new TreeMap<>();
  private PriceList prices = euros(price("1"));

  @AfterEach
  void close() {
    ledger.close();
  }

  private static Instant at(double hour) {
    return JUNE.plusSeconds(Math.round(hour * 3600));
  }

  private static Period hours(double from, double to) {
    return new Period(at(from), at(to));
  }

  private static Price price(String amount) {
    return Price.of("gpu", new BigDecimal(amount));
  }

  private static PriceList euros(Price... all) {
    return new PriceList("EUR", List.of(all));
  }

  private Tally tally() {
    Source source =
        (query, range, receiver) ->
            usage.forEach(
                (id, ofHour) -> {
                  Series series = new Series(Labels.of("team", "a", "id", id));
                  for (long time = range.from();
                      time <= range.to();
                      time += query.step().toMillis()) {
                    double value = ofHour.applyAsDouble((time - JUNE.toEpochMilli()) / 3.6e6);
                    if (value > 0) {
                      series.add(time, value);
                    }
                  }
                  receiver.accept(series);
                });
    return Tally.builder()
        .ledger(ledger)
        .sources((expression, time, receiver) -> {}, source)
        .scopeKey("team")
        .meter(QueryMeter.gauge("gpu", "GPU-Hours", "gpus").withStep(Duration.ofMinutes(15)))
        .fetcher(ScopeFetcher.of(List.of("a")))
        .prices(prices)
        .build();
  }

  private void rate(int from, int to) {
    try (Tally tally = tally()) {
      assertThat(tally.rate(at(from), at(to)).failures()).isEmpty();
    }
  }

  private Books books() {
    return new Books(ledger, new Archive(ledger), ZoneOffset.UTC, HOUR, prices, "EUR");
  }

  private Review review(String budget) {
    return Review.of(books(), hours(0, END), null, Unrated.NONE, scope -> new BigDecimal(budget));
  }

  private List<Total> bill() {
    return ledger.summarize(Selection.of(Instant.MIN, Instant.MAX), List.of(Grouping.Column.BEGIN));
  }

  @Test
  void anExcessIsPricedByTheRealRulesWithTheirThresholds() {
    Rules rules = new Rules(ledger.rules(), Clock.systemUTC(), true);
    rules.setModule("hashmap", true, null);
    String service = rules.addService("gpu").id();
    rules.addMapping(Rule.flat(service, BigDecimal.TEN), Terms.NONE, true);
    rules.addThreshold(
        new Rule(service, Rule.Type.RATE, new BigDecimal("0.5"), null, null), new BigDecimal(20));
    prices = euros();
    usage.put("steady", hour -> 3);
    usage.put("wild", hour -> hour > END - 5 ? 40 : 4);
    rate(0, END);

    CostAnomaly anomaly = review("1").anomalies().get(0);

    // Five hours of 40 at half price, in place of 4 at the full one.
    assertThat(anomaly.excess()).isEqualByComparingTo("800");
    assertThat(anomaly.expected()).isEqualByComparingTo("350");
    assertThat(anomaly.begin()).isEqualTo(at(END - 5));
    assertThat(anomaly.ongoing()).isTrue();
    assertThat(anomaly.resources())
        .extracting(one -> one.labels().get("id"))
        .containsExactly("wild");
  }

  @Test
  void aNewPriceIsNoAnomalyButPricesWhatIsExpected() {
    prices = euros(price("1"), price("5").withFrom(at(END - 30)));
    usage.put("steady", hour -> 10);
    usage.put("burst", hour -> hour > END - 12 && hour <= END - 8 ? 20 : 0);
    rate(0, END);

    assertThat(review("1").anomalies())
        .singleElement()
        .satisfies(
            anomaly -> {
              assertThat(anomaly.expected()).isEqualByComparingTo("200");
              assertThat(anomaly.excess()).isEqualByComparingTo("400");
              assertThat(anomaly.end()).isEqualTo(at(END - 8));
              assertThat(anomaly.ongoing()).isFalse();
            });
  }

  @Test
  void theOpenPeriodCountsAsAnEstimateAndIsNeverStored() {
    usage.put("steady", hour -> 4);
    usage.put("wild", hour -> hour > END ? 32 : 0);
    rate(0, END);
    List<Total> before = bill();
    Period open = hours(END, END + 0.25);
    Unrated unrated;
    try (Tally tally = tally()) {
      unrated = new Unrated(List.of(open), Map.of("a", tally.estimate(open)), Set.of());
    }

    CostAnomaly anomaly =
        Review.of(books(), hours(0, END + 0.3), null, unrated, scope -> null).anomalies().get(0);

    assertThat(anomaly.estimated()).isEqualByComparingTo("9");
    assertThat(anomaly.excess()).isEqualByComparingTo("8");
    assertThat(bill()).isEqualTo(before);
    assertThat(ledger.stretches(hours(0, 2 * END), null))
        .isEqualTo(Map.of("a", List.of(hours(0, END))));
  }

  @Test
  void theForecastKnowsAnnouncedPricesAndTheDayOfOverrun() {
    prices = euros(price("1"), price("2").withFrom(at(20 * 24)));
    usage.put("steady", hour -> 10);
    rate(0, END);

    Outlook outlook = review("6000").outlooks().get(0);

    assertThat(outlook.spent()).isEqualByComparingTo("2880");
    assertThat(outlook.forecast()).isEqualByComparingTo("9600");
    assertThat(outlook.overrun()).isEqualTo("2026-06-23");
    assertThat(outlook.state()).isEqualTo("likely");
    assertThat(review("9700").outlooks().get(0).state()).isEqualTo("within");
    assertThat(review("500").outlooks().get(0))
        .extracting(Outlook::state, Outlook::overrun)
        .containsExactly("over", LocalDate.parse("2026-06-03"));
  }

  @Test
  void anAnomalyGoesOnInTheForecastAndStopsInItsLowerEnd() {
    usage.put("steady", hour -> 10);
    usage.put("wild", hour -> hour > END - 30 ? 20 : 0);
    rate(0, END);

    Outlook outlook = review("1").outlooks().get(0);

    assertThat(outlook.lower()).isEqualByComparingTo("7800");
    assertThat(outlook.forecast()).isEqualByComparingTo("16440");
  }

  @Test
  void checksFlagWhatABillRestsOnAndChangeNothing() {
    prices = euros(price("2").withFrom(at(2)));
    usage.put(
        "steady", hour -> (hour > 100 && hour <= 103) || hour == 150.5 || hour > END - 6 ? 0 : 10);
    rate(0, 200);
    rate(202, END);
    List<Total> before = bill();

    assertThat(review("1").flags())
        .extracting(
            Flag::kind,
            Flag::begin,
            Flag::end,
            flag -> flag.missing() == null ? 0 : flag.missing().intValue())
        .containsExactly(
            tuple(Flag.Kind.QUIET, at(END - 6), at(END), 119),
            tuple(Flag.Kind.NOT_RATED, at(200), at(202), 0),
            tuple(Flag.Kind.GAP, at(150), at(151), 0),
            tuple(Flag.Kind.GAP, at(100), at(103), 58),
            tuple(Flag.Kind.UNPRICED, at(0), at(2), 0));
    assertThat(bill()).isEqualTo(before);
  }

  @Test
  void aChangeIsSplitByItsCauses() {
    prices = euros(price("1"), price("1.5").withFrom(at(15)));
    usage.put("grows", hour -> hour <= 10 ? 2 : 3);
    usage.put("ends", hour -> hour <= 10 ? 4 : 0);
    usage.put("begins", hour -> hour <= 10 ? 0 : 7);
    rate(0, 20);

    BillChange.Line total = BillChange.of(books(), hours(0, 10), hours(10, 20), null).total();

    assertThat(
            Stream.of(
                    total.before(),
                    total.prices(),
                    total.added(),
                    total.ended(),
                    total.usage(),
                    total.after())
                .map(BigDecimal::doubleValue))
        .containsExactly(60.0, 25.0, 70.0, -40.0, 10.0, 125.0);
  }

  @Property(seed = "1", tries = 25)
  void thePartsOfAChangeAddUpExactly(@ForAll long seed) {
    CostAnalysisTest cloud = new CostAnalysisTest();
    Random random = new Random(seed);
    cloud.prices =
        euros(
            price("0." + random.nextInt(1, 99999)),
            price("1." + random.nextInt(99999)).withFrom(at(random.nextInt(80) / 4.0)));
    for (int id = 0; id < 6; id++) {
      double[] shape = random.doubles(3, 0, 20).toArray();
      cloud.usage.put(
          "vm-" + id, hour -> hour > shape[0] && hour < shape[0] + shape[1] ? shape[2] * hour : 0);
    }
    cloud.rate(0, 20);
    Point fee =
        new Point(
            new Resource(Map.of("id", "fee"), Map.of()),
            new BigDecimal(3),
            new BigDecimal(random.nextInt(100)),
            true);
    cloud.ledger.post(
        Stream.of(1, 12)
            .map(
                hour ->
                    new Entry(
                        "a",
                        hours(hour, hour + 1),
                        "support",
                        "h",
                        "",
                        Entry.Origin.POSTED,
                        null,
                        null,
                        List.of(fee.withPrice(fee.price().add(new BigDecimal(hour))))))
            .toList());
    int cut = random.nextInt(2, 12);

    BillChange change = BillChange.of(cloud.books(), hours(0, cut), hours(cut, 20), null);

    for (BillChange.Line line :
        Stream.concat(change.lines().stream(), Stream.of(change.total())).toList()) {
      assertThat(line.prices().add(line.added()).add(line.ended()).add(line.usage()))
          .isEqualByComparingTo(line.change());
    }
    assertThat(change.total().after())
        .isEqualByComparingTo(
            cloud.ledger.summarize(Selection.of(at(cut), at(20)), List.of()).get(0).price());
    cloud.close();
  }

  @Test
  void anotherPriceListIsTriedWithoutATraceInTheLedger() {
    usage.put("x", hour -> 2);
    usage.put("y", hour -> 3);
    rate(0, 10);
    List<Total> before = bill();
    Selection all = Selection.of(at(0), at(10));

    WhatIf.Line total =
        WhatIf.of(books(), all, euros(price("0.125").withMatch(Map.of("id", "x")))).total();

    assertThat(total.other()).isEqualByComparingTo("2.5");
    assertThat(total.difference()).isEqualByComparingTo("-47.5");
    assertThat(total.unpriced()).isEqualTo(10);
    assertThat(WhatIf.of(books(), all, prices).total().difference()).isZero();
    assertThatThrownBy(() -> WhatIf.of(books(), all, new PriceList("USD", List.of())))
        .hasMessageContainingAll("USD", "EUR");
    assertThat(bill()).isEqualTo(before);
  }
}
