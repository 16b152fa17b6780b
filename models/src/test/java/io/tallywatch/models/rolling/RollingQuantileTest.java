package io.tallywatch.models.rolling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.Replay;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RollingQuantileTest {
  private static final String NAME = "rolling_quantile";

  @Property(seed = "1")
  void bandIsTheQuantilesOfThePreviousWindow(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 40) int window,
      @ForAll @IntRange(min = 1, max = 1000) int levels,
      @ForAll @DoubleRange(min = 0.5, max = 1) double q,
      @ForAll @IntRange(max = 3) int iqr) {
    double[] values = Replay.draw(seed, 100, random -> random.nextInt(levels));
    var settings = Map.of("window_steps", window, "quantile", q, "iqr_threshold", iqr);
    Estimate[] estimates = Replay.of(NAME, settings, 1, values);

    for (int n = 1; n < values.length; n++) {
      double[] past = Arrays.stream(values, Math.max(0, n - window), n).sorted().toArray();
      double margin = iqr * (quantile(past, 0.75) - quantile(past, 0.25)) / 2;
      assertThat(estimates[n].yhat()).isCloseTo(quantile(past, 0.5), within(1e-9));
      assertThat(estimates[n].lower()).isCloseTo(quantile(past, 1 - q) - margin, within(1e-9));
      assertThat(estimates[n].upper()).isCloseTo(quantile(past, q) + margin, within(1e-9));
    }
  }

  @Test
  void defaultsAreThe99thPercentileOf288Points() {
    double[] ramp = IntStream.range(0, 1001).asDoubleStream().toArray();

    Estimate last = Replay.of(NAME, Map.of(), 0, ramp)[1000];

    assertThat(last.lower()).isCloseTo(712 + 0.01 * 287, within(1e-9));
    assertThat(last.upper()).isCloseTo(712 + 0.99 * 287, within(1e-9));
  }

  @Test
  void warmUpCountsPointsThatHaveLeftTheWindow() {
    double[] values = Replay.draw(1, 20, Random::nextGaussian);

    Estimate[] estimates = Replay.of(NAME, Map.of("window_steps", 4), 0, values);

    assertThat(estimates[15].score()).isZero();
    assertThat(estimates[16].score()).isPositive();
  }

  private static double quantile(double[] sorted, double q) {
    double at = q * (sorted.length - 1);
    double low = sorted[(int) Math.floor(at)];
    return low + (at % 1) * (sorted[(int) Math.ceil(at)] - low);
  }
}
