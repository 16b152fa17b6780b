package io.tallywatch.app.explore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.config.Config;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Between JSON and a config's YAML. */
public final class Yamls {
  private Yamls() {}

  public static String write(JsonNode json) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setSplitLines(false);
    options.setIndentWithIndicator(true);
    options.setIndicatorIndent(2);
    return new Yaml(options).dump(Documents.plain(json));
  }

  /** The merged config, without its secrets. */
  public static JsonNode of(Config config) {
    return typed(new Yaml().load(config.toRedactedYaml()));
  }

  /** The loader holds each scalar as text. This gives numbers and truth values their types back. */
  static JsonNode typed(@Nullable Object value) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (value instanceof Map<?, ?> map) {
      ObjectNode object = nodes.objectNode();
      map.forEach((key, item) -> object.set(String.valueOf(key), typed(item)));
      return object;
    }
    if (value instanceof List<?> list) {
      return nodes.arrayNode().addAll(list.stream().map(Yamls::typed).toList());
    }
    String text = String.valueOf(value).replace("%%{", "%{");
    if (text.matches("-?(0|[1-9]\\d{0,17})(\\.\\d{1,20})?")) {
      return nodes.numberNode(new BigDecimal(text));
    }
    return value == null
        ? nodes.nullNode()
        : text.matches("true|false")
            ? nodes.booleanNode(text.equals("true"))
            : nodes.textNode(text);
  }
}
