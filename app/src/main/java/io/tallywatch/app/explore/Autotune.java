package io.tallywatch.app.explore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Series;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.engine.Replay;
import io.tallywatch.engine.Score;
import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Models;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.internal.Choosing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Finds one setting of a model for all of a query's series. The model {@code auto} proposes one for
 * each series, and of those the one wins that flags the most without passing the share.
 */
public final class Autotune {
  /** The setting, and the share of all points that it flags. */
  public record Tuned(ObjectNode model, double flagged, int series) {}

  private static final int MOST_PROPOSALS = 12;

  private final Models models;
  private final ObjectNode frozen;
  private final double share;
  private final ModelSpec auto;

  /** {@code search} holds the keys of {@code optimization_params}. */
  public Autotune(Models models, String name, ObjectNode search) {
    this.models = models;
    ObjectNode spec = Documents.object().put("class", "auto").put("tuned_class_name", name);
    auto = ModelSpec.of(spec.set("optimization_params", search), models);
    if (!(auto.settings().model() instanceof SeriesModel)) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG,
          "only a model of single series can be tuned here; use class: auto in a config");
    }
    share = search.path("anomaly_percentage").asDouble();
    frozen =
        Documents.object().put("class", name).setAll(search.withObjectProperty("frozen_params"));
  }

  public List<String> warnings() {
    return auto.warnings();
  }

  public Tuned run(Ask ask, int limit, DoubleConsumer progress) {
    List<Series> all = ask.read(limit, part -> progress.accept(part / 10));
    if (all.isEmpty()) {
      throw new TallywatchException(
          ErrorKind.BAD_QUERY, "the query returned no data in that range");
    }
    int count = Math.min(all.size(), MOST_PROPOSALS);
    List<Tuned> proposals = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      ObjectNode model = propose(all.get(i * all.size() / count), ask.query().step());
      proposals.add(new Tuned(model, flagged(model, all, ask), all.size()));
      progress.accept(0.1 + 0.9 * (i + 1) / count);
    }
    return proposals.stream()
        .min(
            Comparator.comparing((Tuned one) -> one.flagged > share)
                .thenComparingDouble(one -> Math.abs(one.flagged - share)))
        .orElseThrow();
  }

  private ObjectNode propose(Series series, Duration step) {
    Detector detector = ((SeriesModel) auto.settings().model()).newDetector(Context.of(step));
    for (int i = 0; i < series.size(); i++) {
      if (Double.isFinite(series.value(i))) {
        detector.learn(series.time(i), series.value(i));
      }
    }
    detector.fit();
    ObjectNode model = frozen.deepCopy();
    ((Choosing) detector)
        .chosen()
        .forEach(
            (key, value) -> {
              int dot = key.lastIndexOf('.');
              ObjectNode parent =
                  dot < 0 ? model : model.withObject("/" + key.substring(0, dot).replace('.', '/'));
              parent.set(key.substring(dot + 1), Yamls.typed(value));
            });
    return model;
  }

  private double flagged(ObjectNode model, List<Series> all, Ask ask) {
    long[] counts = {0, 0};
    Duration third = Duration.ofMillis(Math.max(1000, (ask.range().to() - ask.range().from()) / 3));
    Replay.of(ModelSpec.of(model, models).settings().model())
        .withStep(ask.query().step())
        .withFitWindow(third)
        .run(
            all,
            scored -> {
              for (int row = 0; row < scored.size(); row++) {
                Score score = scored.get(row);
                counts[0] += score.isAnomalous() ? 1 : 0;
                counts[1] += score.warmupLeft() == 0 ? 1 : 0;
              }
            });
    return counts[0] / (double) Math.max(1, counts[1]);
  }
}
