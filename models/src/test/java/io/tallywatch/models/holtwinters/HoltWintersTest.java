package io.tallywatch.models.holtwinters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Models;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.Policy;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Times are minutes from {@link #START}; Berlin's clocks go forward on the seventh day. */
class HoltWintersTest {
  private static final Instant START = Instant.parse("2024-03-25T00:00:00Z");
  private static final ZoneId UTC = ZoneId.of("UTC");
  private static final int DAY = 1440;

  @Test
  void forecastsADailySeasonWithABandOfZDeviations() {
    IntFunction<Estimate> fit = fit(Map.of("z_threshold", 3), 14 * DAY, noisy(t -> wave(t), 1));

    assertThat(meanError(fit, 14 * DAY, t -> wave(t))).isLessThan(0.3);
    Estimate estimate = fit.apply(14 * DAY);
    assertThat(estimate.upper() - estimate.yhat()).isCloseTo(3, within(0.1));
  }

  @Test
  void hourlyBinsAreInterpolatedBackWithNoLagAndABandForSinglePoints() {
    int end = 7 * DAY + 305;
    IntFunction<Estimate> fit = fit(Map.of("frequency", "1h"), end, noisy(t -> wave(t), 1));

    assertThat(meanError(fit, end, t -> wave(t))).isLessThan(0.2);
    assertThat(fit.apply(end).upper() - fit.apply(end).yhat()).isCloseTo(2.5, within(0.1));
  }

  @Test
  void seasonThatIsNoMultipleOfTheFrequencyDoesNotDrift() {
    IntFunction<Estimate> fit = fit(Map.of("frequency", "50m"), 7 * DAY, t -> wave(t));

    assertThat(meanError(fit, 30 * DAY, t -> wave(t))).isLessThan(0.2);
  }

  @Test
  void trendIsCarriedAcrossAGapAndIntoTheForecast() {
    IntToDoubleFunction truth = t -> wave(t) + 0.01 * t;
    IntToDoubleFunction broken = t -> t / DAY == 3 ? Double.NaN : truth.applyAsDouble(t);

    IntFunction<Estimate> fit = fit(hourly(Map.of("trend", "add")), 7 * DAY, noisy(broken, 1));

    assertThat(meanError(fit, 7 * DAY, truth)).isLessThan(0.3);
  }

  @Test
  void multipliedSeasonAndTrendGrowWithTheLevel() {
    IntToDoubleFunction truth = t -> wave(t) * Math.pow(1.2, t / (double) DAY);
    Map<String, ?> settings = hourly(Map.of("trend", "mul", "seasonal", "mul"));

    assertThat(meanError(fit(settings, 7 * DAY, truth), 7 * DAY, truth)).isLessThan(1);
    assertThat(meanError(fit(hourly(Map.of()), 7 * DAY, truth), 7 * DAY, truth)).isGreaterThan(10);
  }

  @Test
  void dampedTrendLevelsOff() {
    Map<String, ?> args = Map.of("trend", "add", "damped_trend", true, "seasonal", "none");

    IntFunction<Estimate> fit = fit(Map.of("args", args), 200, t -> t);

    assertThat(fit.apply(205).yhat()).isCloseTo(205, within(1.0));
    assertThat(fit.apply(10_000).yhat()).isLessThan(410);
  }

  @Test
  void forecastStartsFromALevelThatShiftedLate() {
    IntToDoubleFunction truth = t -> wave(t) + (t > 6.5 * DAY ? 30 : 0);

    IntFunction<Estimate> fit = fit(hourly(Map.of()), 7 * DAY, noisy(truth, 1));

    assertThat(meanError(fit, 7 * DAY, truth)).isLessThan(2);
    assertThat(meanError(fit, 2 * DAY, truth)).as("inside the fit window").isLessThan(2);
  }

  @Test
  void seasonFollowsCivilTimeWhetherTheClocksChangeInTheWindowOrAfterIt() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    IntToDoubleFunction truth =
        t -> wave(START.plusSeconds(60L * t).atZone(berlin).toLocalTime().toSecondOfDay() / 60);
    Map<String, ?> settings = Map.of("frequency", "10m");

    for (int days : new int[] {5, 9}) {
      assertThat(meanError(fit(settings, berlin, days * DAY, truth), 9 * DAY, truth))
          .isLessThan(0.1);
    }
    assertThat(meanError(fit(settings, 5 * DAY, truth), 9 * DAY, truth)).isGreaterThan(1);
  }

  @Test
  void timesOfDayThatWereNeverSeenLieBetweenTheirNeighbours() {
    IntFunction<Estimate> fit =
        fit(hourly(Map.of()), 7 * DAY, t -> t % DAY / 60 == 6 ? Double.NaN : wave(t));

    assertThat(meanError(fit, 7 * DAY, t -> wave(t))).isLessThan(0.3);
  }

  @Test
  void windowTooShortForTheSeasonGetsALevelAlone() {
    IntFunction<Estimate> fit = fit(Map.of(), 60, noisy(t -> 50, 1));

    assertThat(fit.apply(61).yhat()).isCloseTo(50, within(1.0)).isEqualTo(fit.apply(500).yhat());
    assertThat(fit(hourly(Map.of("trend", "add")), 1, t -> 7).apply(DAY).yhat()).isEqualTo(7);
  }

  @Test
  void multipliedSeasonFallsBackWhereValuesAreNotPositive() {
    IntToDoubleFunction truth = t -> wave(t) - 100;

    assertThat(meanError(fit(hourly(Map.of("seasonal", "mul")), 3 * DAY, truth), 3 * DAY, truth))
        .isLessThan(0.2);
  }

  @Test
  void settingsThatCannotWorkAreNamed() {
    Parameters parameters = Parameters.of(Map.of("seasonality", "1d", "seasonal_periods", 12));
    Models.load().create("holtwinters", parameters);

    assertThat(parameters.warnings())
        .map(Object::toString)
        .containsExactly(
            "seasonal_periods works here, but belongs under args",
            "seasonality has no effect: seasonal_periods is set");
    assertThatThrownBy(() -> fit(Map.of("frequency", "1d", "seasonality", "1h"), 1, t -> 1))
        .hasMessageStartingWith("seasonality must be at least twice the frequency");
    assertThatThrownBy(() -> fit(hourly(Map.of("damped_trend", true)), 1, t -> 1))
        .hasMessageStartingWith("args.damped_trend needs trend");
  }

  @Test
  void fewSpikesDoNotBendTheRestOfAMultipliedSeason() {
    Set<Integer> spikyHours = Set.of(111, 113, 279, 280);
    IntFunction<Estimate> fit =
        fit(hourly(Map.of("seasonal", "mul")), 14 * DAY, t -> spikyHours.contains(t / 60) ? 44 : 4);

    for (int hour : new int[] {2, 8, 13, 19}) {
      assertThat(fit.apply(14 * DAY + 60 * hour).yhat()).isCloseTo(4, within(0.05));
    }
  }

  private static double wave(int minute) {
    return 100 + 20 * Math.cos(2 * Math.PI * minute / DAY);
  }

  private static IntToDoubleFunction noisy(IntToDoubleFunction truth, long seed) {
    Random random = new Random(seed);
    return minute -> truth.applyAsDouble(minute) + random.nextGaussian();
  }

  private static Map<String, ?> hourly(Map<String, ?> args) {
    return Map.of("frequency", "1h", "args", args);
  }

  private static double meanError(IntFunction<Estimate> fit, int from, IntToDoubleFunction truth) {
    return IntStream.range(from, from + DAY)
        .mapToDouble(minute -> Math.abs(fit.apply(minute).yhat() - truth.applyAsDouble(minute)))
        .average()
        .orElseThrow();
  }

  private static IntFunction<Estimate> fit(
      Map<String, ?> settings, int minutes, IntToDoubleFunction values) {
    return fit(settings, UTC, minutes, values);
  }

  private static IntFunction<Estimate> fit(
      Map<String, ?> settings, ZoneId zone, int minutes, IntToDoubleFunction values) {
    SeriesModel model = (SeriesModel) Models.load().create("holtwinters", settings);
    SeriesScorer scorer =
        new SeriesScorer(model, new Context(Duration.ofMinutes(1), zone, Policy.DEFAULT));
    for (int minute = 0; minute < minutes; minute++) {
      scorer.learn(START.toEpochMilli() + minute * 60_000L, values.applyAsDouble(minute));
    }
    scorer.fit();
    return minute -> {
      Estimate estimate = new Estimate(model);
      scorer.score(START.toEpochMilli() + minute * 60_000L, 0, estimate);
      return estimate;
    };
  }
}
