package io.tallywatch.models.zscore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.Replay;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ZScoreTest {
  private static final String NAME = "zscore_online";
  private static final double[] NOISE = Replay.draw(1, 300, Random::nextGaussian);

  @ParameterizedTest
  @CsvSource({"1, 0, 1", "0.97, 0, 1", "0.3, 0, 1", "1, 50, 4", "0.99, 50, 0.1", "1, 0, 4"})
  void bandIsTheWeightedMeanAndUnbiasedDeviation(double decay, int fitted, double strength) {
    var settings = Map.of("z_threshold", 3, "decay", decay, "history_strength", strength);
    Estimate[] estimates = Replay.of(NAME, settings, fitted, NOISE);

    for (int n = Math.max(2, fitted); n < NOISE.length; n++) {
      double[] weights = Replay.weights(n, decay, fitted, strength);
      double total = Arrays.stream(weights).sum();
      double mean = 0;
      for (int i = 0; i < n; i++) {
        mean += weights[i] / total * NOISE[i];
      }
      double variance = 0;
      double bias = 1;
      for (int i = 0; i < n; i++) {
        variance += weights[i] / total * Math.pow(NOISE[i] - mean, 2);
        bias -= Math.pow(weights[i] / total, 2);
      }
      double width = 3 * Math.sqrt(variance / bias);
      assertThat(estimates[n].yhat()).isCloseTo(mean, within(1e-12));
      assertThat(estimates[n].lower()).isCloseTo(mean - width, within(1e-11));
      assertThat(estimates[n].upper()).isCloseTo(mean + width, within(1e-11));
    }
  }

  @Test
  void defaultsAreTwoAndAHalfDeviationsAfterSixteenPoints() {
    Estimate[] estimates = Replay.of(NAME, Map.of(), 0, NOISE);

    assertThat(estimates[15].score()).isZero();
    assertThat(estimates[16].score()).isPositive();
    assertThat(Replay.of(NAME, Map.of(), 3, 1, 2, 3, 0)[3].upper()).isCloseTo(4.5, within(1e-12));
  }

  @ParameterizedTest
  @CsvSource({"1e9, 1", "0, 1e300", "0, 1e-300", "0, 1e140", "0, 1e-140"})
  void bandFollowsAnyOffsetAndScale(double offset, double scale) {
    double[] moved = Arrays.stream(NOISE).map(value -> offset + scale * value).toArray();

    Estimate plain = Replay.of(NAME, Map.of(), 0, NOISE)[299];
    Estimate estimate = Replay.of(NAME, Map.of(), 0, moved)[299];

    assertThat((estimate.yhat() - offset) / scale).isCloseTo(plain.yhat(), within(1e-5));
    assertThat((estimate.upper() - offset) / scale).isCloseTo(plain.upper(), within(1e-5));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e300, Double.MAX_VALUE, 1e-300})
  void decayForgetsExtremeValues(double extreme) {
    double[] clean = Replay.draw(2, 16_000, Random::nextGaussian);
    double[] spoilt = clean.clone();
    spoilt[0] = extreme;
    spoilt[1] = -extreme;
    var settings = Map.of("decay", 0.9);

    assertThat(Replay.of(NAME, settings, 15_999, spoilt)[15_999].upper())
        .isCloseTo(
            Replay.of(NAME, settings, 15_999, clean)[15_999].upper(), withinPercentage(1e-7));
  }
}
