package io.tallywatch.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelsTest {
  private final Models models = Models.load();

  @ParameterizedTest
  @CsvSource({
    "zscore_online, zscore_online, false",
    "model.online.OnlineZscoreModel, zscore_online, false",
    "zscore, zscore_online, true",
    "model.zscore.ZscoreModel, zscore_online, true",
    "mad_online, mad_online, false",
    "model.online.OnlineMADModel, mad_online, false",
    "mad, mad_online, true",
    "model.mad.MADModel, mad_online, true",
    "rolling_quantile, rolling_quantile, false",
    "model.online.RollingQuantileModel, rolling_quantile, false",
    "model.rolling_quantile.RollingQuantileModel, rolling_quantile, true"
  })
  void everyAliasRunsItsModelAndOldOnesWarn(String alias, String name, boolean deprecated) {
    Parameters parameters = Parameters.of(Map.of("class", alias));

    Model model = models.create(parameters.text("class", ""), parameters);

    assertThat(model).isEqualTo(models.create(name, Map.of()));
    assertThat(parameters.warnings().stream().map(Object::toString).toList())
        .isEqualTo(
            deprecated
                ? List.of("class '%s' is deprecated and runs as %s".formatted(alias, name))
                : List.of());
  }

  @Test
  void defaultModelExists() {
    assertThat(models.names()).contains(Models.DEFAULT).doesNotHaveDuplicates();
  }

  @Test
  void unknownModelIsRefusedWithTheNearestName() {
    assertThatThrownBy(() -> models.create("mad_onlin", Map.of()))
        .isInstanceOf(ParameterException.class)
        .hasMessageStartingWith("class 'mad_onlin' is not a known model; did you mean 'mad_online'")
        .hasMessageContaining("rolling_quantile");
  }

  @Test
  void strictCreationRefusesAMisspeltKey() {
    assertThatThrownBy(() -> models.create("zscore_online", Map.of("z_treshold", 3)))
        .hasMessage("z_treshold is unknown and has no effect; did you mean 'z_threshold'?");
  }

  @ParameterizedTest
  @CsvSource({
    "rolling_quantile, decay",
    "rolling_quantile, history_strength",
    "rolling_quantile, forecast_at",
    "zscore_online, forecast_at",
    "mad_online, forecast_at"
  })
  void commonKeyThatAModelDoesNotUseIsReportedAsSuch(String name, String key) {
    assertThat(warnings(name, Map.of(key, 1)))
        .containsExactly("%s has no effect: %s does not use it".formatted(key, name));
  }

  @Test
  void eachKeyInArgsIsReportedAndEmptyDefaultsAreNot() {
    assertThat(warnings("mad_online", Map.of("args", Map.of("threshold", 1))))
        .containsExactly("args.threshold has no effect: mad_online takes nothing from args");
    assertThat(warnings("mad_online", Map.of("args", Map.of(), "forecast_at", List.of())))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "zscore_online, z_threshold, 0, above 0",
    "zscore_online, decay, 0, above 0 and at most 1",
    "zscore_online, decay, 1.1, above 0 and at most 1",
    "zscore_online, min_n_samples_seen, -1, 0 or more",
    "zscore_online, history_strength, 0, above 0 and at most 1000000",
    "mad_online, history_strength, 1e7, above 0 and at most 1000000",
    "mad_online, threshold, -1, above 0",
    "mad_online, compression, 9, from 10 to 10000",
    "mad_online, compression, 10001, from 10 to 10000",
    "rolling_quantile, quantile, 0.4, from 0.5 to 1",
    "rolling_quantile, quantile, 99, from 0.5 to 1",
    "rolling_quantile, window_steps, 0, from 1 to 100000",
    "rolling_quantile, window_steps, 100001, from 1 to 100000",
    "rolling_quantile, iqr_threshold, -1, 0 or more"
  })
  void valueOutOfRangeIsRefusedWithItsLimits(String name, String key, String value, String limits) {
    assertThatThrownBy(() -> models.create(name, Map.of(key, value)))
        .isInstanceOf(ParameterException.class)
        .hasMessage("%s must be %s, got %s", key, limits, value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zscore_online", "mad_online", "rolling_quantile"})
  void warmUpCountsFitDataButNoMissingValue(String name) {
    Estimate[] estimates =
        Replay.of(name, Map.of("min_n_samples_seen", 4), 3, 1, Double.NaN, 2, 3, Double.NaN, 9, 99);

    assertThat(estimates[3].warmupLeft()).isEqualTo(2);
    assertThat(estimates[5].score()).isZero();
    assertThat(estimates[6].score()).isGreaterThan(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zscore_online", "mad_online", "rolling_quantile"})
  void scoringAllocatesNothingPerPoint(String name) {
    SeriesModel model = (SeriesModel) models.create(name, Map.of());
    SeriesScorer scorer = new SeriesScorer(model, Context.of(Duration.ofMinutes(1)));
    Estimate estimate = new Estimate(model);
    double[] values = Replay.draw(1, 200_000, Random::nextGaussian);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < values.length; i++) {
      scorer.score(60_000L * i, values[i], estimate);
    }

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(values.length);
  }

  private List<String> warnings(String name, Map<String, ?> settings) {
    Parameters parameters = Parameters.of(settings);
    models.create(name, parameters);
    return parameters.warnings().stream().map(Object::toString).toList();
  }
}
