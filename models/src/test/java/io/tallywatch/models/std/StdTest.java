package io.tallywatch.models.std;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.Models;
import io.tallywatch.models.Replay;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StdTest {
  private static final int TREND = 5;
  private static final int SEASONAL = 6;
  private static final int RESID = 7;

  @ParameterizedTest
  @CsvSource({"12, 1", "7, 1", "2, 1", "12, 0.99"})
  void outputsAreTheOneSidedDecompositionOfThePast(int period, double decay) {
    double[] y = Replay.draw(1, 300, Random::nextGaussian);
    Arrays.setAll(y, i -> y[i] + 0.05 * i + 3 * (i % period));
    Estimate[] estimates =
        Replay.of("std", Map.of("period", period, "z_threshold", 3, "decay", decay), 0, y);
    int first = period + (period + 1) % 2;
    double squares = 0;
    double weight = 0;

    for (int n = first + period; n < y.length; n++) {
      double[] sums = new double[period];
      double[] weights = new double[period];
      for (int i = first; i < n; i++) {
        sums[i % period] += Math.pow(decay, n - i) * (y[i] - averageBefore(y, i, period));
        weights[i % period] += Math.pow(decay, n - i);
      }
      double centre =
          IntStream.range(0, period).mapToDouble(i -> sums[i] / weights[i]).sum() / period;
      double seasonal = sums[n % period] / weights[n % period] - centre;
      double trend = averageBefore(y, n, period) + centre;
      double resid = y[n] - trend - seasonal;
      assertThat(estimates[n].column(TREND)).isCloseTo(trend, within(1e-9));
      assertThat(estimates[n].column(SEASONAL)).isCloseTo(seasonal, within(1e-9));
      assertThat(estimates[n].column(RESID)).isCloseTo(resid, within(1e-9));
      assertThat(estimates[n].yhat()).isCloseTo(trend + seasonal, within(1e-9));
      if (n >= first + period + 16) {
        double width = 3 * Math.sqrt(squares / weight);
        assertThat(estimates[n].upper()).isCloseTo(trend + seasonal + width, within(1e-9));
        assertThat(estimates[n].lower()).isCloseTo(trend + seasonal - width, within(1e-9));
      }
      squares = squares * decay + resid * resid;
      weight = weight * decay + 1;
    }
  }

  @Test
  void gapsDoNotShiftTheSeason() {
    double[] y = new double[400];
    Arrays.setAll(y, i -> i > 40 && (i % 7 == 0 || (i > 100 && i < 163)) ? Double.NaN : i % 12);

    Estimate[] estimates = Replay.of("std", Map.of("period", 12), 40, y);

    for (int i = 40; i < y.length; i++) {
      if (!Double.isNaN(y[i])) {
        assertThat(estimates[i].yhat()).isCloseTo(y[i], within(1e-9));
      }
    }
  }

  @Test
  void defaultPeriodIsADay() {
    double[] day = Replay.draw(1, 1440, Random::nextGaussian);
    double[] y = IntStream.range(0, 3 * 1440).mapToDouble(i -> day[i % 1440]).toArray();

    assertThat(Replay.of("std", Map.of(), 4000, y)[4000].yhat()).isCloseTo(y[4000], within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100_001})
  void periodOutOfRangeIsRefused(int period) {
    assertThatThrownBy(() -> Models.load().create("std", Map.of("period", period)))
        .hasMessage("period must be from 1 to 100000 points, got " + period);
  }

  private static double averageBefore(double[] y, int end, int period) {
    double sum = Arrays.stream(y, end - period, end).sum();
    return (period % 2 == 0 ? sum + (y[end - period - 1] - y[end - 1]) / 2 : sum) / period;
  }
}
