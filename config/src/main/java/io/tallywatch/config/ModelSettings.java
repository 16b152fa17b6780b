package io.tallywatch.config;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Internal;
import io.tallywatch.models.Model;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model and its rules as a command line gives them, with a config's keys and checks.
 *
 * <pre>{@code
 * ModelSettings.parse(models, "zscore_online", Map.of("z_threshold", "3", "scale", "[1, 2]"));
 * }</pre>
 *
 * @param name the model's class as the user gave it, or the default
 * @param zone the civil time of calendar features, from the key {@code tz}
 */
@Internal
public record ModelSettings(
    String name,
    Model model,
    Policy policy,
    List<String> groupBy,
    ZoneId zone,
    List<ConfigWarning> warnings) {
  public ModelSettings {
    groupBy = List.copyOf(groupBy);
    warnings = List.copyOf(warnings);
  }

  /**
   * Builds the model.
   *
   * @param name the value of {@code --model}; null takes the key {@code class}, or the default
   * @param settings the pairs of {@code --set}: dots in a key nest, and values are YAML
   * @throws TallywatchException of kind {@code BAD_CONFIG} if the name or a value is wrong
   */
  public static ModelSettings parse(
      Models models, @Nullable String name, Map<String, String> settings) {
    Place set = new Place("--set", 0);
    Document document = new Document(set);
    YamlReader yaml = new YamlReader(document, new Placeholders(Map.of()));
    settings.forEach((key, text) -> document.merge(yaml.readPair(set, key, text)));
    if (name != null) {
      if (!name.equals(document.root().getOrDefault("class", name))) {
        throw set.error("class differs from --model; give only one of them");
      }
      document.merge(Map.of("class", name));
      document.locate(List.of("class"), new Place("--model", 0));
    }
    Report report = new Report(document);
    ZoneId zone = report.root().read(in -> in.zone(ZoneOffset.UTC));
    ModelSection section = report.root().read(in -> ModelSection.read(in, models));
    return new ModelSettings(
        section.name(),
        section.model(),
        section.policy().apply(Policy.DEFAULT),
        section.groupBy(),
        zone,
        report.warnings());
  }
}
