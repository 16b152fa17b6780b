package io.tallywatch.models.envelope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.ParameterException;
import io.tallywatch.models.Warnings;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
  private static final long MINUTE = Feed.MINUTE;
  private static final long HOUR = Calendar.HOUR;
  private static final long DAY = Calendar.DAY;
  private static final long WEEK = Calendar.WEEK;

  @ParameterizedTest
  @ValueSource(ints = {30, 60, 300, 900, 3600})
  void learnsADailyShapeInThreeDaysAtAnyStep(int seconds) {
    Feed feed = new Feed(Map.of(), 1000L * seconds);
    feed.play(3 * DAY, EnvelopeTest::daily);

    Feed.Result fourthDay = feed.play(DAY, EnvelopeTest::daily);

    assertThat(fourthDay.error()).isLessThan(seconds < 900 ? 0.5 : 1.3);
    assertThat(fourthDay.flagged()).isLessThan(0.005);
    assertThat(feed.play(1, time -> daily(time) + 12).flagged()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"dow_smooth", "dow_spiky", "dow_plateau", "weekpart_plateau"})
  void learnsWeekendsFromDailyPoints(String seasonality) {
    LongToDoubleFunction weekly = time -> (time - Feed.START) % WEEK < 5 * DAY ? 100 : 60;

    assertThat(errorAfter(List.of(seasonality), DAY, 4 * WEEK, WEEK, weekly)).isLessThan(1.5);
    assertThat(errorAfter(List.of(), DAY, 4 * WEEK, WEEK, weekly)).isGreaterThan(10);
  }

  @Test
  void eachFormOfProfileFitsItsOwnShapeBest() {
    LongToDoubleFunction office = time -> time % DAY >= 9 * HOUR && time % DAY < 17 * HOUR ? 40 : 0;
    LongToDoubleFunction backup = time -> time % DAY / (30 * MINUTE) == 5 ? 80 : 0;

    assertThat(dailyError("hod_plateau", office)).isLessThan(0.5);
    assertThat(dailyError("hod_smooth", office)).isGreaterThan(2);
    assertThat(dailyError("hod_spiky", backup)).isLessThan(1);
    assertThat(dailyError("hod_smooth", backup)).isGreaterThan(5);
    assertThat(dailyError("hod_plateau", backup)).isGreaterThan(5);
    assertThat(dailyError("hod_smooth", EnvelopeTest::daily)).isLessThan(0.5);
    assertThat(dailyError("hod_plateau", EnvelopeTest::daily)).isGreaterThan(1.5);
  }

  @Test
  void learnsAWeeklyPeak() {
    LongToDoubleFunction job = time -> time % WEEK / HOUR == 50 ? 80 : 0;

    assertThat(errorAfter(List.of("dow_spiky"), 15 * MINUTE, 2 * WEEK, WEEK, job)).isLessThan(1);
    assertThat(errorAfter(List.of("dow_smooth"), 15 * MINUTE, 2 * WEEK, WEEK, job))
        .isGreaterThan(5);
  }

  @Test
  void learnsMonths() {
    long year = 365 * DAY;
    LongToDoubleFunction december = time -> date(time).getMonthValue() == 12 ? 20 : 0;
    LongToDoubleFunction seasons = time -> 20 * Math.sin(2 * Math.PI * time / (365.25 * DAY));

    assertThat(errorAfter(List.of("month_plateau"), DAY, 2 * year, year, december)).isLessThan(1);
    assertThat(errorAfter(List.of("month_smooth"), DAY, 2 * year, year, seasons)).isLessThan(1);
    assertThat(errorAfter(List.of(), DAY, 2 * year, year, seasons)).isGreaterThan(2);
  }

  @Test
  void profilesFollowTheWallClockAcrossDaylightSaving() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    LongToDoubleFunction local =
        time ->
            daily(1000L * Instant.ofEpochMilli(time).atZone(berlin).toLocalTime().toSecondOfDay());
    Feed aware = new Feed(Map.of(), 5 * MINUTE, berlin);
    Feed unaware = new Feed(Map.of(), 5 * MINUTE);
    long untilLastSundayOfMarch = 27 * DAY;
    aware.play(untilLastSundayOfMarch, local);
    unaware.play(untilLastSundayOfMarch, local);

    assertThat(aware.play(DAY, local).error()).isLessThan(0.5);
    assertThat(unaware.play(DAY, local).error()).isGreaterThan(2);
  }

  @Test
  void groupedHolidaysTeachEachOther() {
    Set<String> closed = Set.of("2024-05-27", "2024-06-19", "2024-06-25", "2024-07-04");
    LongToDoubleFunction signal = time -> closed.contains(date(time).toString()) ? 70 : 100;
    double[] errors = new double[2];
    for (int i = 0; i < 2; i++) {
      Map<String, ?> holidays =
          Map.of("countries", "US", "special_events", "2024-06-25", "group", i == 0);
      Feed feed = new Feed(Map.of("holidays", holidays), DAY);
      feed.play(Instant.parse("2024-07-04T00:00:00Z").toEpochMilli() - Feed.START, signal);
      errors[i] = feed.play(DAY, signal).error();
    }

    assertThat(errors[0]).isLessThan(2);
    assertThat(errors[1]).isGreaterThan(25);
  }

  @Test
  void aYearlyEventIsExpectedTheSecondTime() {
    LongToDoubleFunction signal = time -> date(time).toString().endsWith("04-01") ? 150 : 100;
    Feed feed = new Feed(Map.of("holidays", Map.of("special_events", "04-01")), HOUR);
    feed.play(Instant.parse("2025-04-01T00:00:00Z").toEpochMilli() - Feed.START, signal);

    assertThat(feed.play(2 * DAY, signal).error()).isLessThan(1);
  }

  @Test
  void aShortSpikeLeavesLittleTrace() {
    Feed feed = settled(Map.of());
    double width = feed.estimate.upper() - feed.estimate.lower();

    assertThat(feed.play(10 * MINUTE, time -> daily(time) + 1e6).flagged()).isOne();

    assertThat(feed.play(DAY, EnvelopeTest::daily).error()).isLessThan(0.4);
    assertThat(feed.estimate.upper() - feed.estimate.lower()).isCloseTo(width, within(0.2));
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 16, 60})
  void aLastingShiftIsAdoptedAfterTheWindow(int window) {
    Feed feed = settled(Map.of("changepoint_window", window));
    LongToDoubleFunction shifted = time -> daily(time) + 500;

    assertThat(feed.play(window * MINUTE, shifted).flagged()).isOne();

    assertThat(feed.play(10 * MINUTE, shifted).flagged()).isZero();
    assertThat(feed.play(2 * DAY, shifted).error()).isLessThan(0.7);
  }

  @ParameterizedTest
  @CsvSource({"3, 100", "8, 200", "20, 200"})
  void aFitThatEndsJustAfterAShiftStartsFromTheNewLevel(int points, double level) {
    Feed feed = new Feed(Map.of(), MINUTE);
    feed.learn(WEEK, 100);
    feed.learn(points * MINUTE, 200);
    feed.scorer.fit();

    assertThat(feed.play(1, time -> level).error()).isLessThan(1.5);
  }

  @Test
  void forecastsFollowTrendAndSeason() {
    LongToDoubleFunction signal = time -> daily(time) + 10.0 * (time - Feed.START) / DAY;
    Feed feed = new Feed(Map.of("forecast_at", List.of("6h", "3d")), 5 * MINUTE);
    feed.play(2 * WEEK, signal);
    long now = feed.time;

    feed.play(1, signal);

    assertThat(feed.estimate.column(5))
        .isCloseTo(signal.applyAsDouble(now + 6 * HOUR), within(1.0));
    assertThat(feed.estimate.column(8)).isCloseTo(signal.applyAsDouble(now + 3 * DAY), within(1.5));
    assertThat(feed.estimate.column(10) - feed.estimate.column(9))
        .isGreaterThan(feed.estimate.upper() - feed.estimate.lower());
  }

  @ParameterizedTest
  @CsvSource({"0.25, 0.75, 2, 3.37", "0.25, 0.75, 0, 0.67", "0.05, 0.95, 0.5, 3.29"})
  void theBandIsFencesAroundTheErrorsQuantiles(double low, double high, double k, double edge) {
    Map<String, ?> settings =
        Map.of("quantiles", List.of(low, high), "iqr_threshold", k, "seasonalities", List.of());
    Feed feed = new Feed(settings, MINUTE);
    feed.play(10 * DAY, time -> 100);

    assertThat(feed.estimate.upper() - feed.estimate.yhat()).isCloseTo(edge, within(0.15));
    assertThat(feed.estimate.yhat() - feed.estimate.lower()).isCloseTo(edge, within(0.15));
  }

  @ParameterizedTest
  @CsvSource({"0.005, 5", "0.05, 5", "0.05, 1"})
  void anOutlierPullsTheLevelByAlphaTimesLossReactivity(double alpha, double reactivity) {
    Feed feed =
        new Feed(
            Map.of(
                "alpha",
                alpha,
                "loss_reactivity",
                reactivity,
                "seasonalities",
                List.of(),
                "changepoint_window",
                1000),
            MINUTE);
    feed.play(WEEK, time -> 0);
    feed.play(1, time -> 1000);
    double before = feed.estimate.yhat();

    feed.play(1, time -> 0);

    assertThat((feed.estimate.yhat() - before) / (alpha * reactivity)).isBetween(0.9, 1.2);
  }

  @Test
  void theBandIsWiderInHoursThatAreNoisier() {
    Random random = new Random(2);
    LongToDoubleFunction signal = time -> time % DAY < 12 * HOUR ? 0 : 3 * random.nextGaussian();
    Feed feed = new Feed(Map.of(), MINUTE);
    feed.play(2 * WEEK + 6 * HOUR, signal);
    double quiet = feed.estimate.upper() - feed.estimate.lower();

    feed.play(12 * HOUR, signal);

    assertThat((feed.estimate.upper() - feed.estimate.lower()) / quiet).isBetween(2.0, 4.0);
  }

  @Test
  void decayForgetsAnOldProfile() {
    double[] errors = new double[2];
    for (int i = 0; i < 2; i++) {
      Feed feed = new Feed(Map.of("decay", i == 0 ? 0.99 : 1), HOUR);
      feed.play(8 * WEEK, time -> daily(time) / 10);
      feed.play(2 * WEEK, time -> daily(time + 6 * HOUR) / 10);
      errors[i] = feed.play(WEEK, time -> daily(time + 6 * HOUR) / 10).error();
    }

    assertThat(errors[0]).isLessThan(1);
    assertThat(errors[1]).isGreaterThan(2);
  }

  @Test
  void stateStaysUnderSixKibibytes() throws IOException {
    assertThat(settled(Map.of()).stateBytes()).isLessThan(6 * 1024);
  }

  @Test
  void badSettingsAreRefusedByName() {
    Map<String, ?> bad =
        Map.of(
            "args",
            Map.of("x", 1),
            "quantiles",
            List.of(0.1, 0.5, 0.9),
            "seasonalities",
            List.of("hod_smooth", "hod_smooth"),
            "holidays",
            Map.of("special_events", "13-40"),
            "forecast_at",
            "-1h",
            "alpha",
            0,
            "loss_reactivity",
            0,
            "iqr_threshold",
            -1,
            "changepoint_window",
            0);

    bad.forEach(
        (key, value) ->
            assertThatThrownBy(() -> new Feed(Map.of(key, value), MINUTE))
                .isInstanceOf(ParameterException.class)
                .hasMessageStartingWith(key)
                .hasMessageContaining("must"));
  }

  @Test
  void seasonalityThatTheStepCannotShowIsReportedByName() {
    Map<String, ?> settings = Map.of("seasonalities", List.of("hod_plateau", "dow_smooth"));

    assertThat(Warnings.during(() -> new Feed(settings, HOUR).play(DAY, time -> 0))).isEmpty();
    assertThat(Warnings.during(() -> new Feed(settings, DAY).play(DAY, time -> 0)))
        .singleElement()
        .asString()
        .contains("hod_plateau is off");
  }

  @Test
  void secondCommonestValueOfADiscreteSeriesIsNormal() {
    Random random = new Random(2);
    LongToDoubleFunction ticks = time -> random.nextInt(5) == 0 ? 660 : 1320;
    Feed feed = new Feed(Map.of(), 5 * MINUTE);
    feed.play(WEEK, ticks);

    assertThat(feed.play(WEEK, ticks).flagged()).isLessThan(0.01);
    assertThat(feed.play(1, time -> 2640).flagged()).isOne();
  }

  private static double daily(long time) {
    double angle = 2 * Math.PI * (time % DAY) / DAY;
    return 100 + 40 * Math.sin(angle) + 10 * Math.cos(3 * angle);
  }

  private static LocalDate date(long time) {
    return LocalDate.ofEpochDay(time / DAY);
  }

  private static Feed settled(Map<String, ?> settings) {
    Feed feed = new Feed(settings, MINUTE);
    feed.play(10 * DAY, EnvelopeTest::daily);
    return feed;
  }

  private static double dailyError(String seasonality, LongToDoubleFunction signal) {
    return errorAfter(List.of(seasonality), MINUTE, 3 * DAY, DAY, signal);
  }

  private static double errorAfter(
      List<String> seasonalities, long step, long past, long judged, LongToDoubleFunction signal) {
    Feed feed = new Feed(Map.of("seasonalities", seasonalities), step);
    feed.play(past, signal);
    return feed.play(judged, signal).error();
  }
}
