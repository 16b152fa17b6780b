package io.tallywatch.models.forest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Models;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.Policy;
import io.tallywatch.models.Replay;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class IsolationForestTest {
  private static final String NAME = "isolation_forest";
  private static final Duration STEP = Duration.ofMinutes(1);
  private static final double[] NOISE = Replay.draw(1, 2000, random -> 50 + random.nextGaussian());

  @Test
  void scoreRisesTowardsBothTails() {
    DoubleUnaryOperator score = fitted(Map.of(), Policy.DEFAULT, NOISE);

    assertThat(score.applyAsDouble(50)).isLessThan(1);
    assertThat(score.applyAsDouble(52)).isStrictlyBetween(1.0, score.applyAsDouble(60));
    assertThat(score.applyAsDouble(48)).isStrictlyBetween(1.0, score.applyAsDouble(40));
  }

  @Test
  void scoreIsThePublishedFunctionOfPathLength() {
    DoubleUnaryOperator score = fitted(Map.of(), Policy.DEFAULT, 0, 0, 0, 0, 9);

    // Every tree is one cut. The average path is 2.3270 among five rows and 1.8517 among four.
    assertThat(score.applyAsDouble(9)).isCloseTo(2 * Math.pow(2, -1 / 2.3270), within(1e-4));
    assertThat(score.applyAsDouble(0)).isCloseTo(2 * Math.pow(2, -2.8517 / 2.3270), within(1e-4));
  }

  @Test
  void contaminationIsTheShareOfTheFitDataThatScoresAboveOne() {
    DoubleUnaryOperator score = fitted(Map.of("contamination", "0.05"), Policy.DEFAULT, NOISE);

    assertThat(Arrays.stream(NOISE).map(score).filter(one -> one > 1).count()).isBetween(97L, 100L);
  }

  @Test
  void eachArgumentChangesTheForestAndTheSameOnesRepeatIt() {
    double usual = scoreWith(Map.of());

    assertThat(scoreWith(Map.of("max_samples", "auto", "max_features", 1.0))).isEqualTo(usual);
    assertThat(scoreWith(Map.of("max_samples", 0.5)))
        .isEqualTo(scoreWith(Map.of("max_samples", 1000)))
        .isNotEqualTo(usual);
    Map.of("n_estimators", 10, "max_features", 1, "bootstrap", true, "random_state", 7)
        .forEach(
            (key, value) -> assertThat(scoreWith(Map.of(key, value))).as(key).isNotEqualTo(usual));
  }

  @Test
  void blipThatNoTreeDrewDoesNotHideTheNextOne() {
    double[] values = new double[20_000];
    values[5] = 1;

    DoubleUnaryOperator score =
        fitted(Map.of("args", Map.of("n_estimators", 2)), Policy.DEFAULT, values);

    assertThat(score.applyAsDouble(0)).isLessThanOrEqualTo(1);
    assertThat(score.applyAsDouble(1)).isGreaterThan(1);
  }

  @Test
  void policiesMeasureFromTheMedian() {
    Policy above = Policy.DEFAULT.withDirection(Policy.Direction.ABOVE_EXPECTED);
    DoubleUnaryOperator score =
        fitted(Map.of(), above.withMinDeviation(Policy.Sides.both(5)), NOISE);

    assertThat(score.applyAsDouble(40)).isZero();
    assertThat(score.applyAsDouble(54)).isZero();
    assertThat(score.applyAsDouble(56)).isGreaterThan(1);
  }

  @Test
  void hourOfDayFollowsTheQuerysZoneIntoSummerTime() {
    ZoneId zone = ZoneId.of("Europe/Berlin");
    SeriesModel model =
        (SeriesModel) Models.load().create(NAME, Map.of("seasonal_features", List.of("hod")));
    SeriesScorer scorer = new SeriesScorer(model, new Context(STEP, zone, Policy.DEFAULT));
    ZonedDateTime start = ZonedDateTime.of(2024, 3, 1, 0, 0, 0, 0, zone);
    for (int hour = 0; hour < 14 * 24; hour++) {
      scorer.learn(start.plusHours(hour).toEpochSecond() * 1000, hour % 24 < 12 ? 10 : 90);
    }
    scorer.fit();
    Estimate estimate = new Estimate(model);
    DoubleBinaryOperator busy =
        (month, hour) -> {
          ZonedDateTime time = start.withMonth((int) month).withDayOfMonth(20).withHour((int) hour);
          scorer.score(time.toEpochSecond() * 1000, 90, estimate);
          return estimate.score();
        };

    double winterMorning = busy.applyAsDouble(3, 5);
    assertThat(winterMorning).isGreaterThan(1).isGreaterThan(busy.applyAsDouble(3, 17));
    assertThat(busy.applyAsDouble(6, 5)).isEqualTo(winterMorning);
  }

  @Test
  void ordinaryValuesInARareCombinationStandOut() {
    DoubleBinaryOperator score = pair(Policy.DEFAULT);

    assertThat(score.applyAsDouble(1.2, -1.2)).isGreaterThan(1.1 * score.applyAsDouble(1.2, 1.2));
    assertThat(score.applyAsDouble(0, 0)).isLessThan(1);
    assertThat(score.applyAsDouble(Double.NaN, 9)).isGreaterThan(1);
  }

  @Test
  void silencedChannelCannotRaiseTheJointScore() {
    DoubleBinaryOperator score =
        pair(Policy.DEFAULT.withDirection(Policy.Direction.ABOVE_EXPECTED));

    assertThat(score.applyAsDouble(-9, -9)).isZero();
    assertThat(score.applyAsDouble(-9, 0.1)).isStrictlyBetween(0.0, 1.0);
    assertThat(score.applyAsDouble(9, 0.1)).isGreaterThan(1);
  }

  @Test
  void scaleDividesTheJointScore() {
    assertThat(pair(Policy.DEFAULT.withScale(Policy.Sides.both(2))).applyAsDouble(3, 3))
        .isEqualTo(pair(Policy.DEFAULT).applyAsDouble(3, 3) / 2);
  }

  @Test
  void misplacedAndUnusedArgumentsAreNamed() {
    Parameters parameters = Parameters.of(Map.of("n_estimators", 7, "args", Map.of("n_jobs", 2)));

    SeriesForestModel model = (SeriesForestModel) Models.load().create(NAME, parameters);

    assertThat(model.settings().trees()).isEqualTo(7);
    assertThat(parameters.warnings())
        .map(Object::toString)
        .containsExactly(
            "n_estimators works here, but belongs under args",
            "args.n_jobs has no effect: it does not change a forest");
  }

  @Test
  void badValuesAreRefusedByKey() {
    for (Object share : List.of(0, 0.6, "inf", "nan")) {
      assertThatThrownBy(() -> Models.load().create(NAME, Map.of("contamination", share)))
          .hasMessageStartingWith("contamination must be");
    }
    assertThatThrownBy(() -> scoreWith(Map.of("max_samples", 1.5)))
        .hasMessageStartingWith("args.max_samples must be");
    assertThatThrownBy(() -> scoreWith(Map.of("max_samples", 1.0, "n_estimators", 10_000)))
        .hasMessageContaining("lower n_estimators or max_samples");
  }

  private static double scoreWith(Map<String, ?> args) {
    return fitted(Map.of("seasonal_features", "minute", "args", args), Policy.DEFAULT, NOISE)
        .applyAsDouble(52);
  }

  private static DoubleUnaryOperator fitted(
      Map<String, ?> settings, Policy policy, double... values) {
    SeriesModel model = (SeriesModel) Models.load().create(NAME, settings);
    SeriesScorer scorer = new SeriesScorer(model, new Context(STEP, ZoneId.of("UTC"), policy));
    for (int i = 0; i < values.length; i++) {
      scorer.learn(i * STEP.toMillis(), values[i]);
    }
    scorer.fit();
    Estimate estimate = new Estimate(model);
    return value -> {
      scorer.score(values.length * STEP.toMillis(), value, estimate);
      return estimate.score();
    };
  }

  /** Fitted on two channels that move together around 0. */
  private static DoubleBinaryOperator pair(Policy policy) {
    GroupModel model = (GroupModel) Models.load().create(NAME + "_multivariate", Map.of());
    Context context = new Context(STEP, ZoneId.of("UTC"), policy);
    GroupDetector detector = model.newDetector(List.of(context, context));
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      double shared = random.nextGaussian();
      detector.learn(i, new double[] {shared, shared + 0.1 * random.nextGaussian()});
    }
    detector.fit();
    Estimate[] channels = {new Estimate(model), new Estimate(model)};
    Estimate joint = new Estimate(model);
    return (first, second) -> {
      detector.score(2000, new double[] {first, second}, channels, joint);
      return joint.score();
    };
  }
}
