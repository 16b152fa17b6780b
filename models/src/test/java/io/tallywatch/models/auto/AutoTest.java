package io.tallywatch.models.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.GroupRun;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.Model;
import io.tallywatch.models.Models;
import io.tallywatch.models.Replay;
import io.tallywatch.models.Warnings;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AutoTest {
  private static final int FITTED = 6000;
  private static final double[] HEAVY_TAILS =
      Replay.draw(
          1, 2 * FITTED, random -> random.nextGaussian() * Math.exp(0.6 * random.nextGaussian()));

  private final Models models = Models.load();

  @ParameterizedTest
  @CsvSource({
    "zscore_online, regular",
    "zscore_online, leaky",
    "mad_online, regular",
    "rolling_quantile, regular",
    "quantile_online, regular",
    "std, regular"
  })
  void keepsToTheShareOnLaterDataWhereTheDefaultsDoNot(String name, String scheme) {
    var settings = auto(name, Map.of("n_trials", 24, "validation_scheme", scheme));

    assertThat(flagged(Replay.of("auto", settings, FITTED, HEAVY_TAILS))).isBetween(0.004, 0.015);
    assertThat(flagged(Replay.of(name, Map.of(), FITTED, HEAVY_TAILS))).isGreaterThan(0.018);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zscore_online", "quantile_online", "std"})
  void followsAnHourlyOrDailyWaveThatTheDefaultsMiss(String name) {
    int period = name.equals("std") ? 60 : 1440;
    double[] y = Replay.draw(2, 2 * FITTED, Random::nextGaussian);
    Arrays.setAll(
        y,
        i ->
            y[i]
                + 20 * Math.sin(2 * Math.PI * i / period)
                + (period == 60 ? 50 * Math.sin(i / 700.0) : 0));

    assertThat(error(Replay.of("auto", auto(name, Map.of()), FITTED, y)))
        .isLessThan(error(Replay.of(name, Map.of(), FITTED, y)) / 3);
  }

  @Test
  void frozenKeysAreNotTuned() {
    Map<String, ?> frozen = Map.of("z_threshold", 1.25, "decay", 0.5);

    assertThat(
            uppers(
                Replay.of(
                    "auto",
                    auto("zscore_online", Map.of("frozen_params", frozen)),
                    FITTED,
                    HEAVY_TAILS)))
        .isEqualTo(uppers(Replay.of("zscore_online", frozen, FITTED, HEAVY_TAILS)));
  }

  @Test
  void searchSpaceReplacesTheBuiltInValues() {
    var options =
        Map.of("search_space", Map.of("z_threshold", List.of(1, 9, 20), "decay", List.of(1)));

    assertThat(uppers(Replay.of("auto", auto("zscore_online", options), FITTED, HEAVY_TAILS)))
        .isEqualTo(
            uppers(Replay.of("zscore_online", Map.of("z_threshold", 9), FITTED, HEAVY_TAILS)));
  }

  @Test
  void timeoutBuysAFixedNumberOfTrials() {
    // A trial feeds 12,000 values, so 0.013 s buys two.
    double[] timed = tunedUppers(Map.of("timeout", 0.013));

    assertThat(timed)
        .isEqualTo(tunedUppers(Map.of("n_trials", 2)))
        .isNotEqualTo(tunedUppers(Map.of()));
  }

  @Test
  void windowTooShortToSplitKeepsTheDefaults() {
    assertThat(Replay.of("auto", auto("zscore_online", Map.of()), 3, 1, 2, 4, 8)[3].upper())
        .isEqualTo(Replay.of("zscore_online", Map.of(), 3, 1, 2, 4, 8)[3].upper());
  }

  @Test
  void everyBuiltInModelTakesEveryValueOfItsSpaceAndKeepsItsOutputs() {
    for (String name : models.names().stream().filter(BuiltInSpaces::covers).toList()) {
      Model plain = models.create(name, Map.of());
      Model tuned = models.create("auto", auto(name, Map.of()));
      Candidates candidates = new Candidates(models, name, Map.of(), plain);
      Space space = BuiltInSpaces.of(name, Duration.ofMinutes(1));

      space.widths().forEach(candidates::check);
      space.axes().forEach(axis -> axis.forEach(candidates::check));

      assertThat(Estimate.columnNames(tuned)).isEqualTo(Estimate.columnNames(plain));
      assertThat(tuned.lifecycle())
          .isEqualTo(plain.lifecycle() == Lifecycle.OFFLINE ? Lifecycle.OFFLINE : Lifecycle.TUNED);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "exact, false, has no effect",
    "n_jobs, -1, has no effect",
    "beta, 0.5, has no effect",
    "optimized_business_params, scale, has no effect",
    "n_trails, 3, did you mean 'n_trials'",
    "anomaly_percentage, 2, must be set to a fraction",
    "n_trials, 0, must be from 1 to 10000",
    "timeout, 0, must be above 0"
  })
  void optionThatCannotWorkIsReportedByName(String key, String value, String problem) {
    assertThatThrownBy(() -> models.create("auto", auto("mad_online", Map.of(key, value))))
        .hasMessageStartingWith("optimization_params." + key)
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @CsvSource({
    "frozen_params, class, cannot be frozen",
    "frozen_params, treshold, is unknown",
    "frozen_params, scale, set it beside class",
    "frozen_params, groupby, judges each series on its own",
    "search_space, treshold, did you mean 'threshold'",
    "search_space, decay, at most 1"
  })
  void nestedKeyThatCannotWorkIsReportedByName(String section, String key, String problem) {
    var settings = auto("mad_online", Map.of(section, Map.of(key, List.of(2))));

    assertThatThrownBy(() -> models.create("auto", settings))
        .hasMessageStartingWith("optimization_params.%s.%s", section, key)
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "model.auto.AutoTunedModel", "custom", ""})
  void onlyAnotherKnownModelCanBeTuned(String name) {
    assertThatThrownBy(() -> models.create("auto", auto(name, Map.of())))
        .hasMessageStartingWith("tuned_class_name must name the model to tune");
  }

  @Test
  void trialsDoNotRepeatAWarning() {
    var settings = auto("holtwinters", Map.of("n_trials", 12));

    assertThat(
            Warnings.during(
                () -> Replay.of("auto", settings, 200, Arrays.copyOf(HEAVY_TAILS, 200))))
        .singleElement()
        .asString()
        .contains("seasonality is off");
  }

  @Test
  void adaptiveIsTunedToTheShare() {
    assertThat(
            flagged(
                Replay.of(
                    "auto",
                    auto("adaptive", Map.of("anomaly_percentage", 0.05)),
                    FITTED,
                    HEAVY_TAILS)))
        .isBetween(0.001, 0.1)
        .isGreaterThan(flagged(Replay.of("adaptive", Map.of(), FITTED, HEAVY_TAILS)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"isolation_forest_multivariate", "temporal_envelope_multivariate", "peer_outlier"})
  void groupModelIsTunedToTheShare(String name) {
    Model model =
        models.create("auto", auto(name, Map.of("n_trials", 6, "anomaly_percentage", 0.05)));
    GroupRun run = new GroupRun((GroupModel) model);
    for (int i = 0; i < FITTED / 2; i++) {
      run.learn(i * 60_000L, HEAVY_TAILS[i]);
    }
    run.fit();

    double flagged = 0;
    for (int i = FITTED / 2; i < FITTED; i++) {
      flagged += run.score(i * 60_000L, HEAVY_TAILS[i])[0] > 1 ? 1 : 0;
    }

    assertThat(flagged / (FITTED / 2.0)).isBetween(0.03, 0.07);
  }

  private static Map<String, ?> auto(String name, Map<String, ?> options) {
    Map<String, Object> all = new HashMap<>(Map.of("anomaly_percentage", 0.01));
    all.putAll(options);
    return Map.of("tuned_class_name", name, "optimization_params", all);
  }

  private static double[] tunedUppers(Map<String, ?> options) {
    return uppers(Replay.of("auto", auto("zscore_online", options), FITTED, HEAVY_TAILS));
  }

  private static Stream<Estimate> scored(Estimate[] estimates) {
    return Arrays.stream(estimates, FITTED, estimates.length);
  }

  private static double[] uppers(Estimate[] estimates) {
    return scored(estimates).mapToDouble(Estimate::upper).toArray();
  }

  private static double flagged(Estimate[] estimates) {
    return scored(estimates).mapToInt(e -> e.score() > 1 ? 1 : 0).average().orElseThrow();
  }

  private static double error(Estimate[] estimates) {
    return scored(estimates).mapToDouble(e -> Math.abs(e.y() - e.yhat())).average().orElseThrow();
  }
}
