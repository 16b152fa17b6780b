package io.tallywatch.rating.internal.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.QueryMeter;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.store.Doubt;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryMeterTest {
  private static final Instant NOON = Instant.parse("2026-06-01T12:00:00Z");
  private static final Period HOUR = Period.of(NOON, Duration.ofHours(1));
  private static final Labels GPU = Labels.of("__name__", "gpus", "team", "a", "pod", "p");
  private static final QueryMeter GAUGE = QueryMeter.gauge("gpu", "GPU-Hours", "gpus");
  private static final QueryMeter COUNTER = QueryMeter.counter("sent", "B", "sent_total");

  /** Has the values one step apart from noon on, but for nulls, and sends each piece twice. */
  private static Source source(@Nullable Double... values) {
    return (query, range, receiver) -> {
      long step = query.step().toMillis();
      Series series = new Series(GPU);
      for (int i = 0; i < values.length; i++) {
        long time = (NOON.toEpochMilli() / step + i) * step;
        Double value = values[i];
        if (value != null && range.contains(time)) {
          series.add(time, value);
        }
      }
      receiver.accept(series);
      receiver.accept(series);
    };
  }

  private static Source steady(double value) {
    return source(Collections.nCopies(2000, value).toArray(Double[]::new));
  }

  private static Collected collect(Source source, QueryMeter meter, Period period) {
    return new Collector((query, time, receiver) -> {}, source, "team", 1)
        .collect(meter, period, null);
  }

  private static BigDecimal total(Source source, QueryMeter meter, Period period) {
    return collect(source, meter, period).points().getOrDefault("a", List.of()).stream()
        .map(Point::qty)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  @Test
  void oneHeldForAnHourIsExactlyOne() {
    assertThat(collect(steady(1), GAUGE, HOUR).points())
        .containsExactly(
            entry(
                "a",
                List.of(
                    Point.unpriced(
                        new Resource(Map.of("team", "a", "pod", "p"), Map.of()), BigDecimal.ONE))));
  }

  @ParameterizedTest
  @CsvSource({"0.1,3,0.3", "2e23,1,2e23", "1073741824,9.31322574615478515625E-10,1", "-2,1,-2"})
  void aValueCountsAsItsShortestDecimal(double value, BigDecimal factor, BigDecimal expected) {
    assertThat(total(steady(value), GAUGE.withFactor(factor), HOUR)).isEqualByComparingTo(expected);
  }

  @Test
  void aSampleOnTheEdgeBelongsToThePeriodThatEndsThere() {
    Source source = source(60.0);
    Period before = new Period(NOON.minusSeconds(3600), NOON);

    assertThat(total(source, GAUGE.withPer(Duration.ofMinutes(1)), before)).isEqualTo("60");
    assertThat(collect(source, GAUGE, HOUR).points()).isEmpty();
  }

  @Test
  void aCountersFirstValueIsNotBilledAndAResetStartsFromZero() {
    assertThat(total(source(null, 1000.0, 1000.1, 1000.3, 2.0, 5.0), COUNTER, HOUR))
        .isEqualByComparingTo("5.3");
  }

  @ParameterizedTest
  @CsvSource({"60,7", "61,0"})
  void aCountersRiseIsBilledAcrossAGapOfUpToAnHour(int minutes, String expected) {
    @Nullable Double[] values = new Double[minutes + 1];
    values[0] = 10.0;
    values[minutes] = 17.0;
    Period lastMinute = Period.of(NOON.plusSeconds(60L * minutes - 60), Duration.ofMinutes(1));

    assertThat(total(source(values), COUNTER, lastMinute)).isEqualTo(expected);
  }

  @Test
  void whatIsNoAmountIsCountedAndNotBilled() {
    Source source = source(Double.NaN, 1.0, Double.NaN, Double.POSITIVE_INFINITY, -4.0, 3.0);

    assertThat(total(source, COUNTER, HOUR)).isEqualTo("2");
    assertThat(collect(source, COUNTER, HOUR).discarded()).containsExactly(entry("a", 3));
    assertThat(collect(source, GAUGE, HOUR).discarded()).containsExactly(entry("a", 2));
  }

  @Test
  void onlyTheScopesAskedForAreKeptAndSeriesOfNoneAreCounted() {
    Source source =
        (query, range, receiver) -> {
          for (String team : List.of("a", "b", "")) {
            Series series = new Series(Labels.of("team", team, "year", "1999"));
            series.add(HOUR.end().toEpochMilli(), 1);
            receiver.accept(series);
          }
        };

    Collected collected =
        new Collector((query, time, receiver) -> {}, source, "team", 1)
            .collect(GAUGE, HOUR, Set.of("b"));

    assertThat(collected.points().values().stream().flatMap(List::stream))
        .extracting(point -> point.resource().groupby())
        .containsExactly(Map.of("team", "b"));
    assertThat(collected.unscoped()).isOne();
  }

  @Test
  void aPointOffTheGridIsAFailure() {
    Source source =
        (query, range, receiver) -> {
          Series series = new Series(GPU);
          series.add(HOUR.end().toEpochMilli() - 1000, 1);
          receiver.accept(series);
        };

    assertThatThrownBy(() -> collect(source, GAUGE, HOUR))
        .hasMessageContaining("between the steps");
  }

  @Property(seed = "1")
  void anyCuttingGivesTheSumOfTheSamples(
      @ForAll long seed,
      @ForAll boolean counts,
      @ForAll @IntRange(min = 1, max = 4000) int step,
      @ForAll @IntRange(min = 1, max = 3_000_000) int per) {
    Random random = new Random(seed);
    @Nullable Double[] values = new Double[900];
    double level = 0;
    for (int i = 1; i < values.length; i += random.nextInt(30) == 0 ? 1 + random.nextInt(90) : 1) {
      level = random.nextInt(40) == 0 ? 0 : level + random.nextInt(3) * random.nextDouble();
      values[i] = level;
    }
    QueryMeter meter =
        (counts ? COUNTER : GAUGE)
            .withStep(Duration.ofSeconds(step))
            .withPer(Duration.ofSeconds(per));
    Period whole = Period.of(NOON, Duration.ofSeconds((long) step * values.length));

    BigDecimal pieces = BigDecimal.ZERO;
    for (Instant from = NOON; from.isBefore(whole.end()); ) {
      Instant to = from.plusMillis(1 + random.nextLong(step * 100_000L));
      pieces = pieces.add(total(source(values), meter, new Period(from, to)));
      from = to;
    }

    assertThat(pieces)
        .isEqualByComparingTo(total(source(values), meter, whole))
        .isEqualByComparingTo(counts ? rises(values, step) : area(values, step, per));
  }

  private static BigDecimal area(@Nullable Double[] values, long step, long per) {
    Function<Long, BigDecimal> clock =
        time -> BigDecimal.valueOf(time).divide(BigDecimal.valueOf(per), 9, RoundingMode.HALF_UP);
    BigDecimal sum = BigDecimal.ZERO;
    for (int i = 0; i < values.length; i++) {
      long time = (NOON.getEpochSecond() / step + i) * step;
      Double value = values[i];
      if (value != null) {
        BigDecimal weight = clock.apply(time).subtract(clock.apply(time - step));
        sum = sum.add(Integral.shortestDecimal(value).multiply(weight));
      }
    }
    return sum;
  }

  private static BigDecimal rises(@Nullable Double[] values, long step) {
    BigDecimal sum = BigDecimal.ZERO;
    BigDecimal last = null;
    int lastIndex = 0;
    for (int i = 0; i < values.length; i++) {
      Double value = values[i];
      if (value != null) {
        BigDecimal now = Integral.shortestDecimal(value);
        if (last != null && (i - lastIndex) * step <= Math.max(3600, 2 * step)) {
          sum = sum.add(now.compareTo(last) < 0 ? now : now.subtract(last));
        }
        last = now;
        lastIndex = i;
      }
    }
    return sum;
  }

  private static List<Doubt.Kind> doubts(
      QueryMeter meter, Period period, @Nullable Double... values) {
    return collect(source(values), meter, period).doubts().getOrDefault("a", List.of()).stream()
        .map(Doubt::kind)
        .toList();
  }

  @Test
  void aGapIsDoubtedInEachPeriodThatItTouches() {
    Period first = Period.of(NOON, Duration.ofMinutes(2));
    Period second = Period.of(first.end(), first.length());
    Period third = Period.of(second.end(), first.length());
    Double[] values = {1.0, 1.0, null, null, null, 1.0, 1.0};

    assertThat(doubts(GAUGE, first, values)).containsExactly(Doubt.Kind.GAP);
    assertThat(doubts(GAUGE, second, values)).containsExactly(Doubt.Kind.GAP);
    assertThat(doubts(GAUGE, third, values)).isEmpty();
    assertThat(doubts(GAUGE, HOUR, null, null, 1.0, 2.0, 1.0, null)).isEmpty();
  }

  @Test
  void aCounterThatFallsIsDoubtedInThatPeriodAlone() {
    Period first = Period.of(NOON, Duration.ofMinutes(2));
    Double[] values = {5.0, 6.0, 1.0, 2.0, 3.0};

    assertThat(doubts(COUNTER, first, values)).containsExactly(Doubt.Kind.RESET);
    assertThat(doubts(COUNTER, Period.of(first.end(), first.length()), values)).isEmpty();
  }
}
