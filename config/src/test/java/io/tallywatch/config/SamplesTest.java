package io.tallywatch.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.testkit.Shared;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  /** Samples that are wrong in themselves, or need more than a model, and the word to name. */
  private static final Map<String, String> REFUSED =
      Map.of(
          "operator-quantile-named-subseason.yaml", "min_subseason",
          "old-no-sampling-period.yaml", "sampling_period");

  private static final Pattern MODEL_CLASS =
      Pattern.compile("models\\.[\\w-]+\\.class '([\\w.]+)'");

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

    for (ConfigFile sample : samples) {
      String name = Path.of(sample.name()).getFileName().toString();
      try {
        Config config = LOADER.load(List.of(sample));
        assertThat(config.watches().isEmpty()).as(name).isEqualTo(name.contains("preset-ui"));
        config.warnings().stream()
            .map(ConfigWarning::message)
            .filter(message -> message.contains(" is unknown"))
            .forEach(message -> unknownKeys.add(message.substring(0, message.indexOf(' '))));
      } catch (TallywatchException e) {
        Matcher model = MODEL_CLASS.matcher(e.getMessage());
        if (model.find()) {
          assertThat(Configs.MODELS.find(model.group(1))).as(e.getMessage()).isEmpty();
        } else {
          assertThat(REFUSED).as(e.getMessage()).containsKey(name);
          assertThat(e).hasMessageContaining(REFUSED.get(name));
        }
      }
    }

    assertThat(samples).hasSize(67);
    assertThat(unknownKeys).containsExactly("reader.username");
  }
}
