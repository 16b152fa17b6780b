package io.tallywatch.models.adaptive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import io.tallywatch.models.Reason;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Series here are functions of the minute since a Monday's midnight. */
class AdaptiveTest {
  private static final int HOUR = 60;
  private static final int DAY = 24 * HOUR;
  private static final int INCIDENT = 10 * DAY + 14 * HOUR + 7;
  private static final Instant START = Instant.parse("2026-03-16T00:00:00Z");
  private static final Context MINUTELY = Context.of(Duration.ofMinutes(1));

  @SuppressWarnings("ArrayRecordComponent")
  private record Point(
      int minute, double y, double score, Reason reason, double[] columns, long warmupLeft) {}

  private static double noise(int minute) {
    return new SplittableRandom(minute * 0x9E37_79B9L + 17).nextGaussian();
  }

  private static double wave(int minute) {
    return 100 - 40 * Math.cos(2 * Math.PI * minute / DAY);
  }

  private static double healthy(int minute) {
    return wave(minute) + 2 * noise(minute);
  }

  private static IntToDoubleFunction shifted(int minutes, double by) {
    return m -> healthy(m) + (m >= INCIDENT && m < INCIDENT + minutes ? by : 0);
  }

  private static SeriesModel model(Map<String, ?> settings) {
    return (SeriesModel) Models.load().create("adaptive", settings);
  }

  private static long time(int minute) {
    return START.toEpochMilli() + minute * 60_000L;
  }

  private static List<Point> run(int days, IntToDoubleFunction series) {
    return run(Map.of(), MINUTELY, days, series);
  }

  private static List<Point> run(
      Map<String, ?> settings, Context context, int days, IntToDoubleFunction series) {
    SeriesModel model = model(settings);
    SeriesScorer scorer = new SeriesScorer(model, context);
    Estimate estimate = new Estimate(model);
    int width = Estimate.columnNames(model).size();
    List<Point> points = new ArrayList<>();
    for (int m = 0; m < days * DAY; m += (int) context.step().toMinutes()) {
      scorer.score(time(m), series.applyAsDouble(m), estimate);
      double[] columns = IntStream.range(0, width).mapToDouble(estimate::column).toArray();
      points.add(
          new Point(
              m,
              estimate.y(),
              estimate.score(),
              estimate.reason(),
              columns,
              estimate.warmupLeft()));
    }
    return points;
  }

  private static List<Integer> flagged(List<Point> points, int from, int to) {
    return points.stream()
        .filter(point -> point.score() > 1 && point.minute() >= from && point.minute() < to)
        .map(Point::minute)
        .toList();
  }

  private static long alerts(List<Point> points, int from) {
    return flagged(points, from, Integer.MAX_VALUE).stream().map(m -> m / HOUR).distinct().count();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 60})
  void aHealthySeriesRaisesLessThanAnAlertAWeek(int step) {
    Context context = Context.of(Duration.ofMinutes(step));

    assertThat(alerts(run(Map.of(), context, 72, AdaptiveTest::healthy), 2 * DAY)).isLessThan(10);
  }

  @ParameterizedTest
  @CsvSource({"10, 40", "180, 14", "180, 25", "480, -40", "600, -130"})
  void theScoreStaysAboveOneForAsLongAsAnAnomalyLasts(int minutes, double by) {
    List<Point> points = run(13, shifted(minutes, by));

    int end = INCIDENT + minutes;
    assertThat(flagged(points, INCIDENT - HOUR, end))
        .isEqualTo(IntStream.range(INCIDENT, end).boxed().toList());
    // The first point after it is still held if noise puts it in the outer half of the band.
    assertThat(flagged(points, end + 1, end + DAY)).isEmpty();
  }

  @Test
  void onsetFlagsOnlyTheStart() {
    List<Point> points = run(Map.of("signal", "onset"), MINUTELY, 12, shifted(180, 40));

    assertThat(flagged(points, INCIDENT - HOUR, INCIDENT + DAY)).containsExactly(INCIDENT);
  }

  @Test
  void aLevelThatStaysIsAdoptedWithItsSeason() {
    List<Point> points = run(20, shifted(20 * DAY, 300));

    assertThat(points.get(INCIDENT + HOUR).reason()).isEqualTo(Reason.NEW_LEVEL);
    assertThat(alerts(points, INCIDENT + 13 * HOUR)).isLessThan(2);
    assertThat(points.get(12 * DAY).columns()[2]).isCloseTo(wave(12 * DAY) + 300, within(6.0));
  }

  @Test
  void theEndOfAnOutageThatWasAdoptedIsNoAnomaly() {
    int end = INCIDENT + 20 * HOUR;

    List<Point> points = run(15, m -> m >= INCIDENT && m < end ? 0 : healthy(m));

    assertThat(flagged(points, INCIDENT, end).size()).isGreaterThan(12 * HOUR);
    assertThat(flagged(points, end, end + DAY)).isEmpty();
  }

  @Test
  void aShiftInsideTheBandIsFoundOnceItLasts() {
    assertThat(flagged(run(11, shifted(3 * HOUR, 6)), INCIDENT, INCIDENT + 3 * HOUR)).isNotEmpty();
  }

  @Test
  void onlyTheFirstWeekendIsNews() {
    List<Point> points = run(35, m -> (m / DAY % 7 >= 5 ? 0.5 : 1) * wave(m) + 2 * noise(m));

    assertThat(flagged(points, 5 * DAY, 6 * DAY)).isNotEmpty();
    assertThat(alerts(points, 8 * DAY)).isLessThan(4);
  }

  @Test
  void aSteadyClimbAndAnHourlyJobAreNormal() {
    assertThat(alerts(run(28, m -> m / 100.0 + noise(m)), 2 * DAY)).isLessThan(4);
    assertThat(alerts(run(28, m -> (m % HOUR < 2 ? 50 : 0) + noise(m)), 2 * DAY)).isLessThan(4);
  }

  @Test
  void aHugeSpikeLeavesNoEcho() {
    assertThat(flagged(run(11, shifted(1, 1e5)), INCIDENT, INCIDENT + HOUR))
        .containsExactly(INCIDENT);
  }

  @Test
  void oneIncidentDoesNotHideTheNext() {
    List<Point> points =
        run(13, m -> healthy(m) + (m == INCIDENT ? 200 : m == INCIDENT + DAY + 200 ? 40 : 0));

    assertThat(flagged(points, INCIDENT, 13 * DAY)).containsExactly(INCIDENT, INCIDENT + DAY + 200);
  }

  @Test
  void itSaysWhy() {
    int night = 11 * DAY;
    List<Point> busyNight =
        run(12, m -> m >= night && m < night + HOUR ? 120 + noise(m) : healthy(m));

    assertThat(run(11, shifted(1, 60)).get(INCIDENT).reason()).isEqualTo(Reason.SPIKE);
    assertThat(run(11, shifted(1, -60)).get(INCIDENT).reason()).isEqualTo(Reason.DROP);
    assertThat(busyNight.get(night + 30).reason()).isEqualTo(Reason.WRONG_FOR_HOUR);
  }

  @Test
  void warmUpCountsDownToItsEnd() {
    List<Point> points = run(1, m -> m == 100 ? 1e6 : healthy(m));

    assertThat(points.subList(0, 3 * HOUR))
        .allMatch(point -> point.score() == 0 && point.reason() == Reason.WARMING_UP)
        .allMatch(point -> point.warmupLeft() == 3 * HOUR - point.minute());
    assertThat(points.get(3 * HOUR).warmupLeft()).isZero();
  }

  @Test
  void anUnpunctualNightlyJobBecomesNormalButNotAtAnotherHour() {
    IntToDoubleFunction series =
        m -> {
          int start = 3 * HOUR + (int) (10 * noise(m / DAY));
          boolean job = m % DAY >= start && m % DAY < start + 3;
          return healthy(m) + (job || m == INCIDENT ? 80 : 0);
        };

    assertThat(flagged(run(14, series), 4 * DAY, 14 * DAY)).containsExactly(INCIDENT);
  }

  @Test
  void itFindsTheWeekAndForecastsIt() {
    IntToDoubleFunction shape = m -> m / DAY % 7 >= 5 ? 60 : wave(m);
    Map<String, ?> settings = Map.of("forecast_at", List.of("1d", "10d"));

    List<Point> points = run(settings, MINUTELY, 35, m -> shape.applyAsDouble(m) + 2 * noise(m));

    Point fridayNoon = points.get(32 * DAY + 12 * HOUR);
    assertThat(fridayNoon.columns()[2]).isCloseTo(140, within(3.0));
    assertThat(fridayNoon.columns()[5]).as("Saturday").isCloseTo(60, within(3.0));
    assertThat(fridayNoon.columns()[8]).as("a Monday").isCloseTo(140, within(3.0));
    assertThat(alerts(points, 21 * DAY)).isLessThan(3);
  }

  @Test
  void seasonsFollowTheZoneAcrossDaylightSaving() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    IntToDoubleFunction office =
        m -> {
          int hour = Instant.ofEpochMilli(time(m)).atZone(berlin).getHour();
          return (hour >= 9 && hour < 17 ? 100 : 20) + noise(m);
        };
    int afterTheChange = 13 * DAY + 7 * HOUR + 30;

    List<Point> local =
        run(Map.of(), new Context(MINUTELY.step(), berlin, Policy.DEFAULT), 14, office);
    List<Point> utc = run(14, office);

    assertThat(local.get(afterTheChange).columns()[2]).isCloseTo(100, within(3.0));
    assertThat(utc.get(afterTheChange).columns()[2]).isLessThan(40);
  }

  @Test
  void aPointOutsideTheBandAlwaysScoresAboveOne() {
    List<Point> outside =
        run(14, m -> wave(m) + noise(m) / Math.abs(noise(-m))).stream()
            .filter(point -> point.warmupLeft() == 0)
            .filter(point -> point.y() < point.columns()[3] || point.y() > point.columns()[4])
            .toList();

    assertThat(outside).isNotEmpty().allMatch(point -> point.score() > 1);
  }

  @Test
  void sensitivityTradesQuietForRecall() {
    IntToDoubleFunction series = shifted(1, 14);

    assertThat(run(Map.of("sensitivity", 0.5), MINUTELY, 11, series).get(INCIDENT).score())
        .isLessThan(1);
    assertThat(run(11, series).get(INCIDENT).score()).isGreaterThan(1);
    assertThat(alerts(run(Map.of("sensitivity", 1.5), MINUTELY, 11, series), DAY))
        .isGreaterThan(10);
  }

  @Test
  void aMutedPointDoesNotUseUpTheOnset() {
    Policy policy = Policy.DEFAULT.withDirection(Policy.Direction.ABOVE_EXPECTED);
    Context context = new Context(MINUTELY.step(), ZoneOffset.UTC, policy);
    IntToDoubleFunction series =
        m -> healthy(m) + (m == INCIDENT ? -60 : m == INCIDENT + 5 ? 60 : 0);

    List<Point> points = run(Map.of("signal", "onset"), context, 11, series);

    assertThat(flagged(points, INCIDENT, INCIDENT + 10)).hasSize(1).doesNotContain(INCIDENT);
  }

  @ParameterizedTest
  @CsvSource({"1e-12, 0", "1e200, 0", "1, 1e9"})
  void unitsAndOffsetsDoNotMatter(double factor, double offset) {
    IntToDoubleFunction series = shifted(30, 60);

    List<Point> points = run(11, m -> offset + factor * series.applyAsDouble(m));

    assertThat(flagged(points, INCIDENT - HOUR, 11 * DAY)).hasSize(30);
  }

  @Test
  void stateSavedInTheMiddleOfAnAnomalyContinuesExactly() throws IOException {
    SeriesModel model = model(Map.of());
    SeriesScorer original = new SeriesScorer(model, MINUTELY);
    SeriesScorer restored = new SeriesScorer(model, MINUTELY);
    int saved = 24 * DAY + 37;
    IntToDoubleFunction series = m -> healthy(m) + (m > saved - 20 ? 50 : 0);
    IntStream.range(0, saved).forEach(m -> original.learn(time(m), series.applyAsDouble(m)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    original.save(new DataOutputStream(bytes));
    restored.restore(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())), 1);

    Estimate expected = new Estimate(model);
    Estimate actual = new Estimate(model);
    for (int m = saved; m < saved + 2 * DAY; m++) {
      original.score(time(m), series.applyAsDouble(m), expected);
      restored.score(time(m), series.applyAsDouble(m), actual);
      assertThat(List.of(actual.score(), actual.lower(), actual.reason()))
          .isEqualTo(List.of(expected.score(), expected.lower(), expected.reason()));
    }
  }

  @Test
  void aSeriesNeverAllocatesMoreThanItsFirst18KiB() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    SeriesModel model = model(Map.of());
    Estimate estimate = new Estimate(model);
    double[] values = IntStream.range(0, 30 * DAY).mapToDouble(shifted(HOUR, 50)).toArray();
    long allocated = 0;
    // The first round also loads the classes.
    for (int round = 0; round < 2; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      SeriesScorer scorer = new SeriesScorer(model, MINUTELY);
      for (int m = 0; m < values.length; m++) {
        scorer.score(time(m), values[m], estimate);
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }

    assertThat(allocated).isBetween(15L * 1024, 18L * 1024);
  }
}
