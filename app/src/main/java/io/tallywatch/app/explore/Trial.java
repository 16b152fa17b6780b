package io.tallywatch.app.explore;

import io.tallywatch.config.ModelSettings;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TimeRange;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.Input;
import io.tallywatch.engine.Schedule;
import io.tallywatch.engine.Watch;
import io.tallywatch.models.Context;
import io.tallywatch.models.GroupModel;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** A backtest of one model on one query, by an engine of its own. */
public record Trial(
    Ask ask, ModelSettings model, Duration fitWindow, Duration fitEvery, double threshold) {
  private static final int MOST_SERIES = 10_000;
  private static final int MOST_FITS = 1_000;

  /** A point takes 48 bytes, and several results are kept. */
  private static final long MOST_POINTS =
      Math.min(2_000_000, Runtime.getRuntime().maxMemory() / 48 / 24);

  private static final Duration GLANCE = Duration.ofMillis(100);

  public Trial {
    long length = ask.range().to() - ask.range().from();
    Ask.checkSteps(length + fitWindow.toMillis(), ask.query().step());
    if (length / fitEvery.toMillis() > MOST_FITS) {
      throw Ask.tooMuch("the range has over %d fits; raise fit_every".formatted(MOST_FITS));
    }
  }

  /** Ends early on an interrupt. */
  public Scores run(DoubleConsumer progress) {
    Scores scores = new Scores(ask.query().step(), threshold, MOST_POINTS, this::shows);
    Watch watch =
        Watch.of(
                "trial",
                model.model(),
                ask.query(),
                new Schedule.Backtest(ask.range(), fitWindow, fitEvery, true))
            .withInputs(
                List.of(new Input(ask.query(), model.zone(), Duration.ZERO, model.policy())))
            .withGroupBy(model.groupBy());
    watch = watch.withScheduler("explore", watch.schedule());
    try (Source source = ask.source().get();
        Engine engine =
            Engine.builder().source(new Narrowed(source)).sink(scores).watch(watch).build()) {
      engine.start();
      try {
        while (!engine.await(GLANCE)) {
          progress.accept(engine.status().get(0).progress());
        }
      } catch (InterruptedException | CancellationException e) {
        // Or the engine would wait for the read to finish.
        source.close();
        Thread.interrupted();
        throw new CancellationException();
      }
    }
    return scores.finish();
  }

  /** A model of groups needs all series, so only its results are narrowed. */
  private boolean isOfGroups() {
    return model.model() instanceof GroupModel;
  }

  private boolean shows(Labels output) {
    return !isOfGroups()
        || ask.admits(
            output.with(Labels.of(Labels.NAME, ask.match().getOrDefault(Labels.NAME, ""))));
  }

  /** Passes the series that match, and gives up at once if they would take the service's heap. */
  private final class Narrowed implements Source {
    private final Source source;
    private final Set<Labels> known = new HashSet<>();
    private final long most;

    Narrowed(Source source) {
      this.source = source;
      long bytes =
          model
              .model()
              .detectorBytes(new Context(ask.query().step(), model.zone(), model.policy()));
      most = Math.min(MOST_SERIES, Runtime.getRuntime().maxMemory() / 6 / (bytes + 2048));
    }

    @Override
    public void read(Query query, TimeRange range, Consumer<Series> receiver) {
      source.read(
          isOfGroups() ? query : ask.narrowed(),
          range,
          piece -> {
            if (known.contains(piece.labels()) || admit(piece.labels())) {
              receiver.accept(piece);
            }
          });
    }

    private boolean admit(Labels labels) {
      if (!isOfGroups() && !ask.admits(labels)) {
        return false;
      }
      known.add(labels);
      if (known.size() > most) {
        throw Ask.tooMuch(
            "the query has over %d series, which is all that this heap can try with this model; narrow or aggregate it"
                .formatted(most));
      }
      return true;
    }

    @Override
    public Duration lag() {
      return source.lag();
    }
  }
}
