package io.tallywatch.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.testkit.Shared;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SamplesTest {
  private static final ConfigLoader LOADER =
      new ConfigLoader(
          Map.of(
              "VMANOMALY_URL",
              "http://localhost:8428",
              "VMANOMALY_TENANT_ID",
              "0:0",
              "VMANOMALY_BEARER_TOKEN",
              "t"),
          Configs.MODELS);

  /** The samples that cannot run, and what the refusal must name. */
  private static final Map<String, String> REFUSED =
      Map.of(
          "custom-python-model.yaml", "'custom' is Python code",
          "old-arima.yaml", "'model.arima.ArimaModel' was removed",
          "old-no-sampling-period.yaml", "sampling_period",
          "operator-quantile-named-subseason.yaml", "min_subseason");

  static List<ConfigFile> examples() {
    return ConfigFiles.read(List.of(Shared.projectRoot().resolve("examples")));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anExampleLoadsWithNothingToRemark(ConfigFile example) {
    Config config = LOADER.load(List.of(example));

    assertThat(config.watches()).isNotEmpty();
    assertThat(config.warnings()).isEmpty();
    assertThat(config.notes()).isEmpty();
  }

  @Test
  void eachOfVmanomalysSamplesLoadsOrIsRefusedByName() {
    List<ConfigFile> samples = ConfigFiles.read(List.of(Shared.path("data/vmanomaly-configs")));
    List<String> unknownKeys = new ArrayList<>();
    Map<String, String> refusals = new TreeMap<>();

    for (ConfigFile sample : samples) {
      String name = Path.of(sample.name()).getFileName().toString();
      try {
        Config config = LOADER.load(List.of(sample));
        // As check does: some faults show only when the engine plans its jobs.
        config.engine((query, range, receiver) -> {}, batch -> {}).build().close();
        assertThat(config.watches().isEmpty()).as(name).isEqualTo(name.contains("preset-ui"));
        config.warnings().stream()
            .map(ConfigWarning::message)
            .filter(message -> message.contains(" is unknown"))
            .forEach(message -> unknownKeys.add(message.substring(0, message.indexOf(' '))));
      } catch (TallywatchException e) {
        refusals.put(name, e.getMessage());
      }
    }

    assertThat(samples).hasSize(67);
    assertThat(refusals).containsOnlyKeys(REFUSED.keySet());
    REFUSED.forEach((name, words) -> assertThat(refusals.get(name)).contains(words));
    assertThat(unknownKeys).containsExactly("reader.username");
  }
}
