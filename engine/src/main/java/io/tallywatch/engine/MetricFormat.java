package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import io.tallywatch.models.ParameterException;
import java.util.HashMap;
import java.util.Map;

/**
 * How output series are named and labelled. They keep their input's labels, and gain the templates
 * here, {@code model_alias}, {@code scheduler_alias} and {@code preset}.
 *
 * @param templates label names to values, in which {@code $VAR} is the output's name and {@code
 *     $QUERY_KEY} the query's alias; {@code __name__} is {@code $VAR} unless given
 * @param preset the value of the {@code preset} label
 */
public record MetricFormat(Map<String, String> templates, String preset) {
  private static final String VAR = "$VAR";
  private static final String QUERY_KEY = "$QUERY_KEY";

  public static final MetricFormat DEFAULT =
      new MetricFormat(Map.of(Labels.NAME, VAR, "for", QUERY_KEY), "default");

  public MetricFormat {
    templates = Map.copyOf(templates);
    if (!templates.getOrDefault(Labels.NAME, VAR).contains(VAR)) {
      throw new ParameterException(
          Labels.NAME, "must contain $VAR, or all outputs would be one series");
    }
  }

  String name(String output, String queryKey) {
    return fill(templates.getOrDefault(Labels.NAME, VAR), output, queryKey);
  }

  boolean namesQuery() {
    return templates.values().stream().anyMatch(template -> template.contains(QUERY_KEY));
  }

  /** Whether outputs of one series differ in more than their name. */
  boolean labelsVaryByOutput() {
    return templates.entrySet().stream()
        .anyMatch(label -> !label.getKey().equals(Labels.NAME) && label.getValue().contains(VAR));
  }

  /** The labels that one output gains, without its name. */
  Labels generated(Watch watch, String output, String queryKey) {
    Map<String, String> labels = new HashMap<>();
    templates.forEach((name, template) -> labels.put(name, fill(template, output, queryKey)));
    labels.put("model_alias", watch.modelAlias());
    labels.put("scheduler_alias", watch.schedulerAlias());
    labels.put("preset", preset);
    labels.remove(Labels.NAME);
    return Labels.of(labels);
  }

  private static String fill(String template, String output, String queryKey) {
    return template.replace(VAR, output).replace(QUERY_KEY, queryKey);
  }
}
