package io.tallywatch.rating.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tallywatch.rating.Period;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EpisodesTest {
  /** Nine weeks of hours, from a Monday. */
  private static final Grid GRID =
      new Grid(
          Period.of(Instant.parse("2026-06-08T00:00:00Z"), Duration.ofDays(28)),
          ZoneOffset.UTC,
          Duration.ofHours(1));

  private static final int HOURS = GRID.size();

  private static Episodes judge(double[] rates) {
    double[] shares = DoubleStream.of(rates).map(rate -> Double.isNaN(rate) ? 0 : 1).toArray();
    return new Episodes(GRID, new History.Track(rates, shares), rates);
  }

  private static double[] usage(IntToDoubleFunction ofHour) {
    return IntStream.range(0, HOURS).mapToDouble(ofHour).toArray();
  }

  /** A daily cycle, quieter weekends, busy and slow days, a nightly job and heavy-tailed noise. */
  private static double[] healthy(int seed) {
    Random random = new Random(seed);
    double[] moods = random.doubles(HOURS / 24, 0.93, 1.07).toArray();
    return usage(
        hour ->
            (100 - 30 * Math.cos(hour * Math.PI / 12))
                    * (hour / 24 % 7 >= 5 ? 0.6 : 1)
                    * moods[hour / 24]
                    * Math.exp(0.08 * random.nextGaussian() * (1 + random.nextDouble()))
                + (hour % 24 == 2 ? 200 : 0));
  }

  @Test
  void healthyUsageIsHardlyEverAnAnomaly() {
    int found = IntStream.range(0, 200).map(seed -> judge(healthy(seed)).found.size()).sum();

    // 200 series, each judged for eight weeks.
    assertThat(found).isLessThanOrEqualTo(8);
  }

  @Property(seed = "1", tries = 50)
  void aSurgeIsFoundWithItsSize(
      @ForAll int seed, @ForAll @IntRange(min = 400, max = 1400) int first) {
    double[] rates = healthy(seed);
    IntStream.range(first, first + 20).forEach(hour -> rates[hour] += 300);

    Episodes episodes = judge(rates);

    Episodes.Episode surge =
        episodes.found.stream()
            .filter(one -> one.first() <= first && one.last() > first)
            .findAny()
            .orElseThrow();
    assertThat(surge.first()).isBetween(first - 1, first);
    assertThat(surge.sudden()).isTrue();
    assertThat(surge.ongoing()).isFalse();
    assertThat(
            IntStream.rangeClosed(surge.first(), surge.last())
                .mapToDouble(hour -> rates[hour] - episodes.expected[hour])
                .sum())
        .isCloseTo(6000, withinPercentage(10));
  }

  @Property(seed = "1", tries = 30)
  void noHourIsJudgedByLaterOnes(
      @ForAll int seed, @ForAll @IntRange(min = 200, max = 1400) int cut) {
    double[] whole = healthy(seed);
    double[] changed = usage(hour -> hour < cut ? whole[hour] : 1e4);

    assertThat(Arrays.copyOf(judge(changed).expected, cut))
        .isEqualTo(Arrays.copyOf(judge(whole).expected, cut));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.03, 0.1})
  void aLeakIsFoundWhileItGoesOn(double shareADay) {
    int first = HOURS - 12 * 24;

    List<Episodes.Episode> found =
        judge(usage(hour -> 100 * (1 + shareADay * Math.max(0, hour - first) / 24))).found;

    assertThat(found)
        .singleElement()
        .satisfies(
            leak -> {
              assertThat(leak.first()).isBetween(first, first + 48);
              assertThat(leak.ongoing()).isTrue();
              assertThat(leak.sudden()).isFalse();
            });
  }

  @Test
  void aNewLevelBecomesNormalAfterTwoWeeks() {
    assertThat(judge(usage(hour -> hour < 500 ? 100 : 300)).found)
        .containsExactly(new Episodes.Episode(500, 500 + 14 * 24, true, false));
  }

  @Test
  void aNewWeeklyJobIsToldOfTwice() {
    assertThat(judge(usage(hour -> hour > 336 && hour % 168 / 6 == 9 ? 400 : 100)).found)
        .hasSize(2);
  }

  @Test
  void slowGrowthAndGapsAreNoAnomalies() {
    assertThat(
            judge(usage(hour -> hour / 50 == 20 ? Double.NaN : 100 * Math.pow(1.003, hour / 24.0)))
                .found)
        .isEmpty();
  }
}
