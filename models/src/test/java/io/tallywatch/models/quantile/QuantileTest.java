package io.tallywatch.models.quantile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Exact;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import io.tallywatch.models.Replay;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantileTest {
  private static final String NAME = "quantile_online";
  private static final double[] SKEWED =
      Replay.draw(1, 180, random -> Math.exp(random.nextGaussian()) - 1);

  @ParameterizedTest
  @CsvSource({
    "1, 0, 1, 0, 0, false",
    "0.97, 0, 1, 1.5, 0, false",
    "0.99, 60, 3, 0, 0.3, false",
    "1, 60, 4, 2, 0.5, true"
  })
  void bandMixesTheWeightedQuantilesOfBucketAndWhole(
      double decay,
      int fitted,
      double strength,
      double fence,
      double smoothing,
      boolean transform) {
    Map<String, ?> settings =
        Map.of(
            "quantiles", List.of(0.13, 0.5, 0.87),
            "seasonal_interval", "20m",
            "min_subseason", "5m",
            "season_starts_from", "1970-01-01 00:02",
            "decay", decay,
            "history_strength", strength,
            "iqr_threshold", fence,
            "global_smoothing", smoothing,
            "use_transform", transform);
    Estimate[] estimates = Replay.of(NAME, settings, fitted, SKEWED);
    double[] values =
        Arrays.stream(SKEWED)
            .map(x -> transform ? Math.signum(x) * Math.log(1 + Math.abs(x)) : x)
            .toArray();
    DoubleUnaryOperator back = x -> transform ? Math.signum(x) * (Math.exp(Math.abs(x)) - 1) : x;

    for (int n = Math.max(1, fitted); n < values.length; n++) {
      double[] weights = Replay.weights(n, decay, fitted, strength);
      int bucket = (n + 18) % 20 / 5;
      int[] own = IntStream.range(0, n).filter(i -> (i + 18) % 20 / 5 == bucket).toArray();
      double[] ownValues = Arrays.stream(own).mapToDouble(i -> values[i]).toArray();
      double[] ownWeights = Arrays.stream(own).mapToDouble(i -> weights[i]).toArray();
      DoubleUnaryOperator whole = q -> Exact.quantile(values, weights, q);
      DoubleUnaryOperator mixed =
          q ->
              smoothing * whole.applyAsDouble(q)
                  + (1 - smoothing) * Exact.quantile(ownValues, ownWeights, q);
      double shift = own.length == 0 ? 0 : mixed.applyAsDouble(0.5) - whole.applyAsDouble(0.5);
      DoubleUnaryOperator quantile = own.length < 4 ? q -> whole.applyAsDouble(q) + shift : mixed;
      double margin = fence * (quantile.applyAsDouble(0.75) - quantile.applyAsDouble(0.25));
      assertThat(new double[] {estimates[n].lower(), estimates[n].yhat(), estimates[n].upper()})
          .containsExactly(
              new double[] {
                back.applyAsDouble(quantile.applyAsDouble(0.13) - margin),
                back.applyAsDouble(quantile.applyAsDouble(0.5)),
                back.applyAsDouble(quantile.applyAsDouble(0.87) + margin)
              },
              within(1e-8));
    }
  }

  @Test
  void bucketOfUnderFourPointsDoesNotFlagNoise() {
    Map<String, ?> settings =
        Map.of(
            "seasonal_interval",
            "10h",
            "min_subseason",
            "1m",
            "quantiles",
            List.of(0.25, 0.5, 0.75),
            "iqr_threshold",
            2.5);

    Estimate[] estimates =
        Replay.of(NAME, settings, 600, Replay.draw(1, 2400, Random::nextGaussian));

    assertThat(Arrays.stream(estimates, 600, 2400).filter(e -> e.score() > 1).count())
        .isLessThan(18);
  }

  @Test
  void defaultBandLeavesOutOnePercentOnEachSide() {
    Estimate last =
        Replay.of(NAME, Map.of(), 19_999, Replay.draw(1, 20_000, Random::nextDouble))[19_999];

    assertThat(last.lower()).isCloseTo(0.01, within(0.003));
    assertThat(last.yhat()).isCloseTo(0.5, within(0.02));
    assertThat(last.upper()).isCloseTo(0.99, within(0.003));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024-03-15T00:00:00Z", "2024-10-10T00:00:00Z"})
  void bucketsFollowTheWallClockAcrossDaylightSaving(Instant start) {
    ZoneId zone = ZoneId.of("Europe/Berlin");
    SeriesModel model =
        (SeriesModel)
            Models.load().create(NAME, Map.of("seasonal_interval", "7d", "min_subseason", "1h"));
    SeriesScorer scorer =
        new SeriesScorer(model, new Context(Duration.ofHours(1), zone, Policy.DEFAULT));
    Estimate estimate = new Estimate(model);

    for (int hour = 0; hour < 30 * 24; hour++) {
      ZonedDateTime time = start.atZone(zone).plusHours(hour);
      double value = 100.0 * time.getDayOfWeek().getValue() + time.getHour();
      scorer.score(time.toInstant().toEpochMilli(), value, estimate);
      if (hour >= 7 * 24) {
        assertThat(estimate.yhat()).as("%s", time).isEqualTo(value);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "min_subseason, hourly, must be a duration",
    "min_subseason, 5h, must divide seasonal_interval (7d)",
    "min_subseason, 1s, over the limit of 20000",
    "min_subseason, -1h, must be above 0",
    "season_starts_from, monday, must be a date",
    "quantiles, 0.5, must be three rising numbers",
    "global_smoothing, 2, must be from 0 to 1",
    "min_subseason, , has no effect without both"
  })
  void badValueIsRefusedByName(String key, @Nullable String value, String problem) {
    Map<String, String> settings = new HashMap<>(Map.of("min_subseason", "1h"));
    if (value != null) {
      settings.put("seasonal_interval", "7d");
      settings.put(key, value);
    }

    assertThatThrownBy(() -> Models.load().create(NAME, settings))
        .hasMessageStartingWith(key)
        .hasMessageContaining(problem);
  }
}
