package io.tallywatch.app.explore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.config.ModelSettings;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.models.Models;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A model as a request gives it: its class and keys, with the policies and {@code tz} among them.
 *
 * @param keys without those that attach a model to a config's jobs
 */
public record ModelSpec(ObjectNode keys, ModelSettings settings) {
  private static final List<String> WIRING =
      List.of("queries", "schedulers", "provide_series", "ttl");

  /** Throws {@link TallywatchException} if a key is wrong. */
  public static ModelSpec of(ObjectNode given, Models models) {
    ObjectNode keys = given.deepCopy().without(WIRING);
    keys.removeIf(JsonNode::isNull);
    Map<String, String> pairs = new LinkedHashMap<>();
    keys.forEachEntry((key, value) -> pairs.put(key, value.toString()));
    try {
      ModelSettings settings = ModelSettings.parse(models, null, pairs);
      ObjectNode named = Documents.object().put("class", settings.name());
      return new ModelSpec(named.setAll(keys), settings);
    } catch (TallywatchException e) {
      throw new TallywatchException(ErrorKind.BAD_CONFIG, withoutFlag(e.getMessage()), e);
    }
  }

  public List<String> warnings() {
    return settings.warnings().stream().map(warning -> withoutFlag(warning.toString())).toList();
  }

  private static String withoutFlag(String message) {
    return message.replaceFirst("^--set: ", "model_spec: ");
  }
}
