package io.tallywatch.models.prophet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.Replay;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProphetTest {
  private static double wave(double cycles) {
    return Math.sin(2 * Math.PI * cycles);
  }

  private static Map<String, ?> args(String key, Object value) {
    return Map.of("args", Map.of(key, value));
  }

  @Test
  void forecastFollowsTheSlopeAfterAChangepoint() {
    DoubleUnaryOperator truth = day -> 100 + 5 * day - 8 * Math.max(0, day - 6);
    Fitted fitted = new Fitted(Map.of(), 12, truth);

    assertThat(fitted.at(14, "yhat")).isCloseTo(truth.applyAsDouble(14), within(1.0));
    assertThat(fitted.width(11, "trend")).isZero();
    assertThat(fitted.width(16, "trend")).isCloseTo(8 * fitted.width(13, "trend"), within(0.5));
    assertThat(fitted.width(16, "yhat")).isGreaterThan(2 * fitted.width(12, "yhat"));
  }

  @Test
  void smallChangepointPriorKeepsTheTrendStraight() {
    Fitted fitted =
        new Fitted(args("changepoint_prior_scale", 1e-6), 12, day -> 100 + Math.abs(day - 6));

    assertThat(fitted.at(6, "trend")).isCloseTo(103, within(0.2));
  }

  @Test
  void flatGrowthKeepsTheMean() {
    Fitted fitted = new Fitted(args("growth", "flat"), 10, day -> day);

    assertThat(fitted.at(30, "trend")).isCloseTo(5, within(0.2));
  }

  @Test
  void separatesTheSeasonsThatTheWindowCanShow() {
    DoubleUnaryOperator truth = day -> 100 + 10 * wave(day) + 4 * wave(day / 7);
    Fitted fitted = new Fitted(Map.of(), 28, truth);

    assertThat(fitted.at(29.25, "daily")).isCloseTo(10, within(0.3));
    assertThat(fitted.at(29.75, "weekly")).isCloseTo(4, within(0.3));
    assertThat(fitted.at(29.75, "additive_terms")).isCloseTo(-6, within(0.3));
    assertThat(fitted.at(29, "yearly")).isNaN();
    assertThat(new Fitted(Map.of(), 13, truth).at(14, "weekly")).isNaN();
  }

  @Test
  void multiplicativeSeasonGrowsWithTheTrendBesideAnAdditiveOne() {
    DoubleUnaryOperator truth = day -> (50 + 10 * day) * (1 + 0.3 * wave(day)) + 5 * wave(day / 3);
    Map<String, ?> settings =
        Map.of(
            "args", Map.of("seasonality_mode", "multiplicative"),
            "seasonalities", List.of(Map.of("name", "batch", "period", 3, "mode", "additive")));
    Fitted fitted = new Fitted(settings, 12, truth);

    assertThat(fitted.at(15.25, "yhat")).isCloseTo(truth.applyAsDouble(15.25), within(1.5));
    assertThat(fitted.at(15.25, "daily")).isCloseTo(0.3, within(0.01));
    assertThat(fitted.at(15.25, "multiplicative_terms")).isCloseTo(0.3, within(0.01));
    assertThat(fitted.at(15.75, "batch")).isCloseTo(5, within(0.4));
  }

  @Test
  void holidayOfLastYearIsExpectedAgain() {
    int july4th2024 = 185;
    Fitted fitted =
        new Fitted(args("country_holidays", "US"), 400, day -> (int) day == july4th2024 ? 60 : 100);
    double nextYear = july4th2024 + 365.5;

    assertThat(fitted.at(nextYear, "yhat")).isCloseTo(60, within(1.0));
    assertThat(fitted.at(nextYear, "independence_day")).isCloseTo(-40, within(0.5));
    assertThat(fitted.at(nextYear, "holidays")).isCloseTo(-40, within(0.5));
    assertThat(fitted.at(nextYear + 1, "holidays")).isZero();
  }

  @Test
  void officeHoursFollowTheClockAcrossDaylightSaving() {
    ZoneId zone = ZoneId.of("America/New_York");
    DoubleUnaryOperator truth =
        day -> {
          int hour = Instant.ofEpochMilli(Fitted.millis(day)).atZone(zone).getHour();
          return hour >= 9 && hour < 17 ? 150 : 100;
        };
    // The clocks go forward on day 69.
    Fitted fitted =
        new Fitted(Map.of("tz_aware", true, "tz_seasonalities", List.of("hod")), zone, 68, truth);

    assertThat(fitted.at(68 + 13.5 / 24, "yhat")).isCloseTo(100, within(1.0));
    assertThat(fitted.at(70 + 13.5 / 24, "yhat")).isCloseTo(150, within(1.0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void weekendsAreLearnedAndAnUnseenMonthKeepsTheLevel(boolean cyclical) {
    Map<String, ?> settings =
        Map.of(
            "tz_aware",
            true,
            "tz_use_cyclical_encoding",
            cyclical,
            "tz_seasonalities",
            List.of("dow", "month", "minute"));
    Fitted fitted = new Fitted(settings, 28, day -> day % 7 >= 5 ? 70 : 100);

    assertThat(fitted.at(32.5, "yhat")).isCloseTo(100, within(1.0));
    assertThat(fitted.at(33.5, "yhat")).isCloseTo(70, within(1.0));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 0.8, 0.98})
  void bandHoldsTheShareThatIntervalWidthNames(double width) {
    DoubleUnaryOperator truth = day -> 100 + 10 * wave(day);
    Fitted fitted = new Fitted(args("interval_width", width), 28, truth);
    Random random = new Random(2);
    int inside = 0;
    for (int i = 0; i < 2000; i++) {
      double day = 28 + i / 2000.0;
      inside +=
          fitted.score(day, truth.applyAsDouble(day) + random.nextGaussian()).score() <= 1 ? 1 : 0;
    }

    assertThat(inside / 2000.0).isCloseTo(width, within(0.03));
  }

  @Test
  void compressionKeepsTheCurveAndCorrectsTheBand() {
    DoubleUnaryOperator truth = day -> 100 + 10 * wave(day);
    Fitted adjusted = new Fitted(Map.of("compression", Map.of("window", "1h")), 28, truth);
    Fitted narrow =
        new Fitted(
            Map.of("compression", Map.of("window", "1h", "adjust_boundaries", false)), 28, truth);

    assertThat(adjusted.at(28, "yhat")).isCloseTo(100, within(0.4));
    assertThat(adjusted.width(28, "yhat")).isCloseTo(2 * 1.2816, within(0.1));
    assertThat(narrow.width(28, "yhat")).isCloseTo(1.2816, within(0.1));
  }

  @Test
  void medianCompressionLeavesOutSpikes() {
    Map<String, ?> settings = Map.of("compression", Map.of("window", "2h", "agg_method", "median"));
    Fitted fitted = new Fitted(settings, 10, day -> Math.round(day * 96) % 8 == 0 ? 900 : 100);

    assertThat(fitted.at(10, "yhat")).isCloseTo(100, within(1.0));
  }

  @Test
  void forecastIsTheBandOfTheLaterMoment() {
    Fitted fitted = new Fitted(Map.of("forecast_at", List.of("6h")), 5, day -> day + wave(day));

    for (String output : List.of("yhat", "yhat_lower", "yhat_upper")) {
      assertThat(fitted.at(5, output + "_6h")).isEqualTo(fitted.at(5.25, output));
    }
  }

  @Test
  void singlePointFits() {
    Estimate[] estimates = Replay.of("prophet", Map.of(), 1, 7, 7, 8);

    assertThat(estimates[1].score()).isZero();
    assertThat(estimates[2].score()).isGreaterThan(1);
  }

  @Test
  void smallNoiseOnALargeLevelKeepsItsBand() {
    Fitted fitted = new Fitted(Map.of(), 5, day -> 1e9 + 10 * wave(day));

    assertThat(fitted.at(5.25, "yhat")).isCloseTo(1e9 + 10, within(1.5));
    assertThat(fitted.width(5, "yhat")).isCloseTo(2 * 1.2816, within(0.3));
  }
}
