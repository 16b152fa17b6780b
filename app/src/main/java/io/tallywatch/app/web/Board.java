package io.tallywatch.app.web;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.engine.Flagged;
import io.tallywatch.engine.Input;
import io.tallywatch.engine.Observer;
import io.tallywatch.engine.Score;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Remembers the anomalies that live jobs have found lately, in bounded memory. Thread-safe. */
public final class Board implements Observer {
  private static final int KEPT = 5_000;
  private static final long MEMORY = Duration.ofDays(1).toMillis();

  private record Key(String scheduler, String model, String query, Labels series) {}

  /** A series' latest run of anomalous points. */
  record Incident(Flagged latest, long begin, Score peak) {
    /** A query with several fields names each as its alias, two underscores and the field. */
    Query query() {
      List<Input> inputs = latest.watch().inputs();
      return inputs.stream()
          .map(Input::query)
          .filter(query -> query.alias().equals(latest.query()))
          .findFirst()
          .orElse(inputs.get(0).query());
    }

    long step() {
      return query().step().toMillis();
    }
  }

  private final Map<Key, Incident> incidents = new HashMap<>();

  @Override
  public synchronized void flagged(Flagged point) {
    Score score = point.score();
    incidents.merge(
        new Key(
            point.watch().schedulerAlias(),
            point.watch().modelAlias(),
            point.query(),
            point.series()),
        new Incident(point, score.time(), score),
        (old, fresh) ->
            score.time() - old.latest.score().time() > 2 * old.step()
                ? fresh
                : new Incident(
                    point, old.begin, score.score() > old.peak.score() ? score : old.peak));
    if (incidents.size() > 2 * KEPT) {
      forgetTheWeakest(score.time());
    }
  }

  /** A score counts for less as it ages, so that what goes on outlasts what is over. */
  private void forgetTheWeakest(long now) {
    ToDoubleFunction<Incident> weight =
        one ->
            Math.log1p(one.peak.score())
                / (1 + Math.max(0, now - one.latest.score().time() - one.step()) / 600_000.0);
    incidents.entrySet().stream()
        .sorted(Comparator.comparingDouble(entry -> -weight.applyAsDouble(entry.getValue())))
        .skip(KEPT)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(incidents::remove);
  }

  synchronized List<Incident> recent(long now) {
    incidents
        .values()
        .removeIf(one -> one.latest.score().time() < now - Math.max(MEMORY, 2 * one.step()));
    return List.copyOf(incidents.values());
  }
}
