package io.tallywatch.models.auto;

import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Models;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.Spelling;
import java.util.List;
import java.util.Map;

/** Provides {@code auto}: another model, with its keys chosen anew for each series at each fit. */
public final class AutoProvider implements ModelProvider {
  private static final String CLASS_KEY = "tuned_class_name";
  private static final String OTHER_CLASS_KEY = "tuned_model_class";

  /** Keys that shape outputs after any model has run, so the tuned one never sees them. */
  private static final List<String> OUTER_KEYS =
      List.of(
          "data_range",
          "detection_direction",
          "min_dev_from_expected",
          "min_rel_dev_from_expected",
          "scale",
          "clip_predictions",
          "anomaly_score_outside_data_range",
          "provide_series");

  @Override
  public String name() {
    return "auto";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.auto.AutoTunedModel");
  }

  @Override
  public Model create(Parameters parameters) {
    return create(parameters, Models.load());
  }

  @Override
  public Model create(Parameters parameters, Models models) {
    String name = tunedName(parameters, models);
    Parameters section = parameters.section("optimization_params");
    Options options = Options.read(section);
    Parameters frozen = section.section("frozen_params");
    frozen.require("class", !frozen.has("class"), "cannot be frozen; set " + CLASS_KEY);
    Model untuned = models.create(name, frozen);
    for (String key : OUTER_KEYS) {
      frozen.warnIfSet(key, "has no effect here; set it beside class: auto");
    }
    Candidates candidates =
        new Candidates(
            models,
            name,
            section.raw("frozen_params") instanceof Map<?, ?> map ? map : Map.of(),
            untuned);
    Tuner tuner = new Tuner(candidates, Space.read(section, candidates), options);
    if (untuned instanceof GroupModel group) {
      return new AutoModel.OfGroups(tuner, group.kind());
    }
    frozen.warnIfSet("groupby", "has no effect: %s judges each series on its own".formatted(name));
    return new AutoModel.OfSeries(tuner);
  }

  private String tunedName(Parameters parameters, Models models) {
    String key =
        parameters.has(OTHER_CLASS_KEY) && !parameters.has(CLASS_KEY) ? OTHER_CLASS_KEY : CLASS_KEY;
    if (key.equals(CLASS_KEY)) {
      parameters.warnIfSet(OTHER_CLASS_KEY, "has no effect beside " + CLASS_KEY);
    }
    String given = parameters.text(key, "");
    List<String> tunable = models.names().stream().filter(known -> !known.equals(name())).toList();
    String problem = "must name the model to tune, one of " + String.join(", ", tunable);
    ModelProvider provider =
        models
            .find(given)
            .filter(found -> tunable.contains(found.name()))
            .orElseThrow(
                () ->
                    parameters.error(
                        key,
                        given.isEmpty()
                            ? problem
                            : "%s, got '%s'%s"
                                .formatted(problem, given, Spelling.hint(given, tunable))));
    if (provider.deprecatedAliases().contains(given)) {
      parameters.warnIfSet(
          key, "'%s' is deprecated and runs as %s".formatted(given, provider.name()));
    }
    return provider.name();
  }
}
