package io.tallywatch.models.mad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.Exact;
import io.tallywatch.models.Replay;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MadTest {
  private static final String NAME = "mad_online";

  @ParameterizedTest
  @CsvSource({"1, 0, 1", "0.97, 0, 1", "0.6, 0, 1", "1, 50, 4", "0.99, 50, 0.1", "1, 0, 4"})
  void bandIsExactUpToTwiceCompressionValues(double decay, int fitted, double strength) {
    double[] values = Replay.draw(1, 301, random -> Math.exp(random.nextGaussian()));
    var settings =
        Map.of("threshold", 3, "compression", 150, "decay", decay, "history_strength", strength);
    Estimate[] estimates = Replay.of(NAME, settings, fitted, values);

    for (int n = Math.max(1, fitted); n < values.length; n++) {
      double[] weights = Replay.weights(n, decay, fitted, strength);
      double median = Exact.quantile(values, weights, 0.5);
      double width = 3 * Exact.mad(values, weights);
      assertThat(estimates[n].yhat()).isCloseTo(median, within(1e-12));
      assertThat(estimates[n].lower()).isCloseTo(median - width, within(1e-12));
      assertThat(estimates[n].upper()).isCloseTo(median + width, within(1e-12));
    }
  }

  @Test
  void defaultBandIsTwoAndAHalfMadsWithNoFactor() {
    Estimate estimate = Replay.of(NAME, Map.of(), 4, 1, 2, 4, 100, 0)[4];

    assertThat(estimate.yhat()).isEqualTo(3);
    assertThat(estimate.upper()).isEqualTo(3 + 2.5 * 1.5);
  }

  @Test
  void levelThatMostPointsShareStaysExactAmongNoise() {
    double[] values =
        Replay.draw(1, 20_000, random -> random.nextInt(10) < 7 ? 0.1 : random.nextGaussian());

    Estimate last = Replay.of(NAME, Map.of(), 0, values)[19_999];

    assertThat(new double[] {last.lower(), last.yhat(), last.upper()}).containsOnly(0.1);
  }

  @Test
  void seriesThatFallsStillScoresZeroOnceTheNoiseHasDecayed() {
    double[] values = Replay.draw(1, 3000, Random::nextGaussian);
    Arrays.fill(values, 2000, 3000, 0.1);

    Estimate last = Replay.of(NAME, Map.of("decay", 0.995), 0, values)[2999];

    assertThat(new double[] {last.lower(), last.yhat(), last.upper()}).containsOnly(0.1);
  }

  /** The manual quotes these bounds, which are in exact MADs. */
  @ParameterizedTest
  @CsvSource({
    "normal, 1, 0.01, 0.03", "skewed, 1, 0.01, 0.03", "rising, 1, 0.01, 0.03",
    "daily, 1, 0.01, 0.03", "spiky, 1, 0.01, 0.03", "rounded, 1, 0.01, 0.03",
    "normal, 0.99, 0.025, 0.15", "skewed, 0.99, 0.025, 0.15", "rising, 0.99, 0.025, 0.15",
    "daily, 0.99, 0.025, 0.15", "spiky, 0.99, 0.025, 0.15", "rounded, 0.99, 0.025, 0.15"
  })
  void errorStaysSmallOnLongSeries(String shape, double decay, double mean, double worst) {
    double[] values = new double[20_000];
    Random random = new Random(1);
    Arrays.setAll(values, i -> value(shape, i, random));
    Estimate[] estimates = Replay.of(NAME, Map.of("threshold", 1, "decay", decay), 0, values);

    double[] errors = new double[40];
    for (int k = 0; k < 20; k++) {
      int n = 1000 * k + 999;
      double[] weights = Replay.weights(n, decay, 0, 1);
      double mad = Exact.mad(values, weights);
      errors[k] = Math.abs(estimates[n].yhat() - Exact.quantile(values, weights, 0.5)) / mad;
      errors[20 + k] = Math.abs(estimates[n].upper() - estimates[n].yhat() - mad) / mad;
    }

    var summary = Arrays.stream(errors).summaryStatistics();
    assertThat(summary.getAverage()).isLessThan(mean);
    assertThat(summary.getMax()).isLessThan(worst);
  }

  private static double value(String shape, int index, Random random) {
    double noise = random.nextGaussian();
    return switch (shape) {
      case "skewed" -> Math.exp(2 * noise);
      case "rising" -> index + 30 * noise;
      case "daily" -> 10 * Math.sin(2 * Math.PI * index / 1440) + noise;
      case "spiky" -> random.nextInt(50) == 0 ? 1e9 * random.nextDouble() : noise;
      case "rounded" -> Math.rint(100 * noise);
      default -> noise;
    };
  }
}
