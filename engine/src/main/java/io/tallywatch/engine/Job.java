package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.TimeRange;
import io.tallywatch.models.Lifecycle;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/**
 * The pipeline of one {@link JobPlan}: reads a range once, and streams it through every model to
 * the sink. Which ranges, and when, is up to {@link LiveRun} and {@link HistoryRun}.
 */
final class Job implements Workbench.Troubles {
  private static final System.Logger MODEL_LOG = System.getLogger("tallywatch.model");

  private final Plant plant;
  private final List<Query> queries;
  private final JobMeter meter;
  private final Complaints modelComplaints;
  private final Complaints readComplaints;
  private final Outbox outbox;
  private final List<Unit> units = new ArrayList<>();
  private final Map<Query, Boolean> gaveData = new LinkedHashMap<>();
  private boolean fitted;

  Job(JobPlan plan, Plant plant) {
    this.plant = plant;
    queries = plan.reads().stream().map(Input::query).toList();
    meter = new JobMeter(plan.schedulerAlias(), queries.stream().map(Query::alias).toList());
    modelComplaints = new Complaints(MODEL_LOG.getName(), meter, plant.clock());
    readComplaints = new Complaints("tallywatch.reader", meter, plant.clock());
    Complaints writeComplaints = new Complaints("tallywatch.writer", meter, plant.clock());
    outbox = new Outbox(plant.sink(), plant.format(), meter, writeComplaints);
    Workbench bench =
        new Workbench(
            outbox, this, plant.fitters(), plant.spoolDirectory(), plant::checkNotStopping);
    for (Watch watch : plan.units()) {
      units.add(Unit.of(watch, Outputs.select(watch.model(), watch.outputs()), bench));
    }
  }

  JobMeter meter() {
    return meter;
  }

  /** Whether a fit after the first would change anything. */
  boolean refits() {
    return units.stream().anyMatch(unit -> unit.lifecycle() != Lifecycle.CONTINUOUS);
  }

  /**
   * Starts the models afresh from {@code window}. If the read fails, they stay as they were.
   *
   * @param scoringFrom models that go on learning take nothing from this time on: they will learn
   *     those points after scoring them
   */
  void fit(TimeRange window, long scoringFrom, DoubleConsumer progress) {
    List<Unit> due =
        units.stream().filter(unit -> !fitted || unit.lifecycle() != Lifecycle.CONTINUOUS).toList();
    TimeRange past = new TimeRange(window.from(), Math.min(window.to(), scoringFrom - 1));
    meter.state = JobStatus.State.FITTING;
    pass(
        due,
        unit -> unit.fit(unit.lifecycle() == Lifecycle.OFFLINE ? window : past),
        window,
        share -> {
          plant.checkNotStopping();
          progress.accept(share);
        });
    fitted = true;
  }

  /** Scores {@code range} and returns once the sink has it all. Safe to repeat after a failure. */
  void score(TimeRange range, DoubleConsumer progress) {
    meter.state = JobStatus.State.SCORING;
    outbox.flush();
    pass(units, unit -> unit.score(range), range, progress);
    outbox.flush();
    meter.watermark = Instant.ofEpochMilli(range.to());
  }

  /** Reads {@code range} only to see whether that fails. */
  void probe(TimeRange range) {
    queries.forEach(query -> read(query, range, List.of(), share -> {}));
  }

  private void pass(
      List<Unit> takers,
      Function<Unit, Unit.Pass> start,
      TimeRange range,
      DoubleConsumer progress) {
    Map<Unit, Unit.Pass> passes = new LinkedHashMap<>();
    try {
      takers.forEach(unit -> passes.put(unit, start.apply(unit)));
      for (Query query : queries) {
        List<Consumer<Series>> receivers = new ArrayList<>();
        passes.forEach(
            (unit, pass) ->
                unit.inputs().stream()
                    .filter(input -> input.query().equals(query))
                    .forEach(input -> receivers.add(piece -> pass.accept(input, piece))));
        long before = meter.pointsRead.get();
        if (!receivers.isEmpty() && !range.isEmpty()) {
          read(query, range, receivers, progress);
          gaveData.merge(query, meter.pointsRead.get() > before, Boolean::logicalOr);
        }
      }
      passes.values().forEach(Unit.Pass::finish);
    } finally {
      passes.values().forEach(Unit.Pass::close);
    }
  }

  private void read(
      Query query, TimeRange range, List<Consumer<Series>> receivers, DoubleConsumer progress) {
    double length = range.to() - range.from() + 1.0;
    try {
      plant.reads().acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
    try {
      plant
          .source()
          .read(
              query,
              range,
              piece -> {
                if (piece.size() == 0) {
                  return;
                }
                meter.pointsRead.addAndGet(piece.size());
                progress.accept(Math.min(1, (piece.time(0) - range.from()) / length));
                for (int i = 0; i < receivers.size(); i++) {
                  receivers.get(i).accept(piece);
                }
              });
    } finally {
      plant.reads().release();
    }
  }

  /** Warns of each query that has been read and has never given a point. */
  void reportEmptyQueries() {
    for (Query query : queries) {
      if (!gaveData.getOrDefault(query, true)) {
        readComplaints.report(
            Level.WARNING,
            query.alias(),
            () ->
                "query '%s' has returned no data; check its expr, the tenant and the time range"
                    .formatted(query.alias()));
      }
    }
  }

  @Override
  public void modelFailed(Watch watch, Labels series, RuntimeException cause) {
    meter.seriesErrors.incrementAndGet();
    modelComplaints.report(
        Level.ERROR,
        "failed " + watch.modelAlias(),
        () -> "model '%s' failed on %s: %s".formatted(watch.modelAlias(), series, cause));
    MODEL_LOG.log(Level.DEBUG, "the model's failure in full", cause);
  }

  @Override
  public void skipped(Watch watch, Labels series, String why) {
    modelComplaints.report(
        Level.WARNING,
        "skipped " + watch.modelAlias(),
        () -> "model '%s' skips %s, which %s".formatted(watch.modelAlias(), series, why));
  }
}
