package io.tallywatch.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tallywatch.models.Policy.Direction;
import io.tallywatch.models.Policy.Range;
import io.tallywatch.models.Policy.Sides;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unless a test says otherwise, the detector expects 100, within 90 to 120. */
class PolicyTest {
  private static final Policy PLAIN = Policy.DEFAULT;
  private static final Model MODEL =
      new SeriesModel() {
        @Override
        public Detector newDetector(Context context) {
          throw new UnsupportedOperationException();
        }

        @Override
        public List<String> forecasts() {
          return List.of("1h");
        }

        @Override
        public List<String> extras() {
          return List.of("trend");
        }
      };

  @ParameterizedTest
  @CsvSource({
    "100, 0, NORMAL", "110, 0.5, NORMAL", "120, 1, NORMAL",
    "160, 3, ABOVE_EXPECTED", "90, 1, NORMAL", "70, 3, BELOW_EXPECTED"
  })
  void scoreIsTheDistanceOverThatSideOfTheBand(double y, double score, Reason reason) {
    Estimate estimate = apply(PLAIN, y, usual());

    assertThat(estimate.score()).isEqualTo(score);
    assertThat(estimate.y()).isEqualTo(y);
    assertThat(estimate.reason()).isEqualTo(reason);
  }

  @Test
  void scaleWidensEachSideBeforeScoring() {
    Policy policy = PLAIN.withScale(new Sides(2, 0.5));

    assertThat(band(apply(policy, 100, usual()))).containsExactly(80, 100, 110);
    assertThat(scores(policy, 60, 130)).containsExactly(2, 3);
  }

  @Test
  void clippingFollowsScalingAndComesBeforeScoring() {
    Policy policy = PLAIN.withScale(Sides.both(2)).withDataRange(new Range(0, 110));

    assertThat(band(apply(policy, 105, usual()))).containsExactly(80, 100, 140);
    assertThat(band(apply(policy.withClip(true), 105, usual()))).containsExactly(80, 100, 110);
    assertThat(scores(policy.withClip(true), 105)).containsExactly(0.5);
  }

  @Test
  void forecastsAreScaledAndClippedButExtrasAreNot() {
    Estimate estimate = usual();
    estimate.setForecast(0, 105, 100, 115);
    estimate.setExtra(0, 500);

    PLAIN
        .withScale(Sides.both(2))
        .withDataRange(new Range(0, 110))
        .withClip(true)
        .apply(1, estimate);

    assertThat(Estimate.columnNames(MODEL))
        .endsWith("yhat_1h", "yhat_lower_1h", "yhat_upper_1h", "trend");
    assertThat(estimate.columns).endsWith(105, 95, 110, 500);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY})
  void valueThatIsNotFiniteScoresNanEvenOutsideTheRange(double y) {
    Estimate estimate = apply(PLAIN.withDataRange(new Range(0, 200)), y, usual());

    assertThat(estimate.score()).isNaN();
    assertThat(estimate.reason()).isEqualTo(Reason.NO_VALUE);
  }

  @Test
  void valueOutsideTheRangeGetsTheFixedScoreAndTheEndsAreInside() {
    Policy policy = PLAIN.withDataRange(new Range(0, 200));

    assertThat(scores(policy, -1, 0, 200, 201)).containsExactly(1.01, 10, 5, 1.01);
    assertThat(scores(policy.withOutsideScore(7), 201)).containsExactly(7);
  }

  @Test
  void outsideTheRangeOutranksWarmUpAndEveryGate() {
    Policy policy =
        PLAIN
            .withDataRange(new Range(0, 50))
            .withDirection(Direction.BELOW_EXPECTED)
            .withMinDeviation(Sides.both(1000));
    Estimate estimate = usual();
    estimate.setWarmingUp(3);

    assertThat(apply(policy, 201, estimate).score()).isEqualTo(1.01);
    assertThat(estimate.reason()).isEqualTo(Reason.OUTSIDE_DATA_RANGE);
  }

  @Test
  void warmUpScoresZeroAndStillClips() {
    Estimate estimate = usual();
    estimate.setWarmingUp(3);

    apply(PLAIN.withDataRange(new Range(0, 110)).withClip(true), 5, estimate);

    assertThat(estimate.score()).isZero();
    assertThat(estimate.upper()).isEqualTo(110);
    assertThat(estimate.reason()).isEqualTo(Reason.WARMING_UP);
  }

  @Test
  void expectationOutsideTheRangeScoresZeroUnlessClipped() {
    Policy policy = PLAIN.withDataRange(new Range(0, 95));

    assertThat(scores(policy, 80)).containsExactly(0);
    assertThat(scores(policy.withClip(true), 80)).containsExactly(3);
  }

  @Test
  void directionSilencesTheOtherSide() {
    assertThat(scores(PLAIN.withDirection(Direction.ABOVE_EXPECTED), 70, 160))
        .containsExactly(0, 3);
    assertThat(scores(PLAIN.withDirection(Direction.BELOW_EXPECTED), 70, 160))
        .containsExactly(3, 0);
  }

  @Test
  void minimumDeviationGatesEachSideAndLeavesPassingScoresAndTheBand() {
    Policy policy = PLAIN.withMinDeviation(new Sides(20, 60));

    assertThat(scores(policy, 81, 80, 159, 160)).containsExactly(0, 2, 0, 3);
    assertThat(band(apply(policy, 159, usual()))).containsExactly(90, 100, 120);
  }

  @Test
  void relativeDeviationIsInPercentOfTheExpectedMagnitude() {
    Policy policy = PLAIN.withMinRelativeDeviation(new Sides(25, 50));

    assertThat(scores(policy, 76, 75, 149, 150)).containsExactly(0, 2.5, 0, 2.5);
    assertThat(policy.score(-124, expecting(-100, -110, -90))).isZero();
  }

  @ParameterizedTest
  @CsvSource({"7", "14", "28", "55", "56"})
  void deviationOfExactlyTheRelativeMinimumPasses(int percent) {
    Policy policy = PLAIN.withMinRelativeDeviation(Sides.both(percent));

    assertThat(scores(policy, 100 + percent)).containsExactly(percent / 20.0);
  }

  @Test
  void pointMustClearBothMinimums() {
    Policy policy =
        PLAIN.withMinDeviation(new Sides(10, 60)).withMinRelativeDeviation(new Sides(50, 10));

    assertThat(scores(policy, 70, 50, 130, 160)).containsExactly(0, 5, 0, 3);
  }

  @Test
  void bandWithNoWidthGivesAFiniteScore() {
    assertThat(PLAIN.score(1, expecting(0, 0, 0))).isCloseTo(1e9, withinPercentage(1e-9));
    assertThat(PLAIN.score(101, expecting(100, 100, 100))).isCloseTo(1e7, withinPercentage(1e-9));
    assertThat(PLAIN.score(Double.MAX_VALUE, expecting(0, 0, 0))).isEqualTo(1e300);
  }

  @Test
  void detectorsOwnScoreReplacesTheRatioAndIsStillGated() {
    Estimate estimate = usual();
    estimate.setScore(4);

    assertThat(PLAIN.score(101, estimate)).isEqualTo(4);
    assertThat(PLAIN.withScale(Sides.both(2)).score(101, estimate)).isEqualTo(2);
    assertThat(PLAIN.withMinDeviation(Sides.both(2)).score(101, estimate)).isZero();
  }

  @Test
  void detectorThatExpectsNothingScoresZero() {
    assertThat(PLAIN.score(5, new Estimate(MODEL))).isZero();
  }

  @Test
  void impossibleRulesAreRefusedByTheirKey() {
    assertThatThrownBy(() -> new Range(2, 1)).hasMessageStartingWith("data_range must");
    assertThatThrownBy(() -> PLAIN.withScale(new Sides(1, 0))).hasMessageStartingWith("scale must");
    assertThatThrownBy(() -> PLAIN.withMinDeviation(new Sides(0, -1)))
        .hasMessageStartingWith("min_dev_from_expected must");
    assertThatThrownBy(() -> PLAIN.withMinRelativeDeviation(Sides.both(Double.NaN)))
        .hasMessageStartingWith("min_rel_dev_from_expected must");
    assertThatThrownBy(() -> PLAIN.withOutsideScore(-1))
        .hasMessageStartingWith("anomaly_score_outside_data_range must");
  }

  private static Estimate usual() {
    return expecting(100, 90, 120);
  }

  private static Estimate expecting(double yhat, double lower, double upper) {
    Estimate estimate = new Estimate(MODEL);
    estimate.setBand(yhat, lower, upper);
    return estimate;
  }

  private static Estimate apply(Policy policy, double y, Estimate estimate) {
    policy.apply(y, estimate);
    return estimate;
  }

  private static double[] scores(Policy policy, double... values) {
    return Arrays.stream(values).map(y -> apply(policy, y, usual()).score()).toArray();
  }

  private static double[] band(Estimate estimate) {
    return new double[] {estimate.lower(), estimate.yhat(), estimate.upper()};
  }
}
