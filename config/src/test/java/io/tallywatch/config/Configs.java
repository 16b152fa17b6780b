package io.tallywatch.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.models.Models;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Short ways to load text. */
final class Configs {
  static final Models MODELS = Models.load();
  static final String BASE =
      """
      reader:
        datasource_url: http://localhost:8428
        sampling_period: 1m
        queries:
          up:
            expr: up
      schedulers:
        s:
          infer_every: 1m
          fit_window: 1d
      models:
        m:
          class: zscore_online
      writer:
        datasource_url: http://localhost:8428
      """;

  private Configs() {}

  /** Loads the texts as 1.yaml, 2.yaml and so on. */
  static Config load(Map<String, String> environment, String... texts) {
    return new ConfigLoader(environment, MODELS)
        .load(
            IntStream.range(0, texts.length)
                .mapToObj(i -> new ConfigFile((i + 1) + ".yaml", texts[i]))
                .toList());
  }

  static Config load(String... texts) {
    return load(Map.of(), texts);
  }

  static Config loadOver(String overlay) {
    return load(BASE, overlay);
  }

  static String refusal(String... texts) {
    try {
      load(texts);
    } catch (TallywatchException e) {
      assertThat(e.kind()).isEqualTo(ErrorKind.BAD_CONFIG);
      assertThat(e.getMessage()).doesNotContain("\n");
      return e.getMessage();
    }
    throw new AssertionError("the config loaded");
  }

  static List<String> messages(List<ConfigWarning> warnings) {
    return warnings.stream().map(ConfigWarning::toString).toList();
  }
}
