package io.tallywatch.engine;

import io.tallywatch.core.Batch;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Sink;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.models.Lifecycle;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/**
 * The pipeline of one {@link JobPlan}: reads a range once, and streams it through every model to
 * the sink. Which ranges, and when, is up to {@link LiveRun} and {@link HistoryRun}.
 */
final class Job implements Workbench.Troubles {
  private static final System.Logger MODEL_LOG = System.getLogger("tallywatch.model");

  private final List<Query> queries;
  private final JobMeter meter;
  private final Shift shift;
  private final ReadGate.Ticket ticket;
  private final SeriesBudget budget;
  private final Complaints modelComplaints;
  private final Complaints readComplaints;
  private final Outbox outbox;
  private final List<Member> members = new ArrayList<>();
  private final Map<Query, Boolean> gaveData = new LinkedHashMap<>();
  private Probe probe;
  private Source source;
  private Sink sink;

  /** A unit's part in a pass, and its counts before. */
  private record Share(Unit unit, Unit.Pass pass, ModelMeter meter, UnitCounts before) {}

  /** Takes from {@code legacy} the members that it can, and the places of the others. */
  Job(JobPlan plan, Setup.Terms terms, JobMeter meter, Shift shift, Plant plant, Legacy legacy) {
    this.meter = meter;
    this.shift = shift;
    queries = plan.queries();
    ticket = plant.reads().ticket(meter);
    budget = plant.budgetFor(plan);
    Clock clock = plant.setup().clock();
    modelComplaints = new Complaints(MODEL_LOG.getName(), meter, clock);
    readComplaints = new Complaints("tallywatch.reader", meter, clock);
    Complaints writeComplaints = new Complaints("tallywatch.writer", meter, clock);
    outbox = new Outbox(this::write, terms.format(), meter, writeComplaints);
    use(plant);
    Workbench bench =
        new Workbench(
            outbox,
            this,
            plant.fitters(),
            terms.spoolDirectory(),
            shift::checkNotStopping,
            terms.shard(),
            budget);
    for (Watch watch : plan.units()) {
      Outputs outputs = Outputs.select(watch.model(), watch.outputs());
      Member member = legacy.take(watch);
      if (member == null) {
        member = new Member(Unit.of(watch, outputs, bench), terms);
        member.placeAt(legacy.written(watch), plan.step());
      } else {
        member.unit.rebind(watch, outputs, bench);
      }
      members.add(member);
    }
    meter.count(members);
  }

  /** Reads from, writes to and reports to this plant from now on. */
  void use(Plant plant) {
    probe = new Probe(plant.setup().observer(), meter.scheduler, meter.queries);
    outbox.tell(meter.inferEvery > 0 ? plant.setup().observer() : Observer.NONE);
    source = probe.source(plant.setup().source());
    sink = probe.sink(plant.setup().sink(), () -> outbox.finiteValues());
  }

  private void write(Batch batch) {
    sink.write(batch);
  }

  JobMeter meter() {
    return meter;
  }

  List<Member> members() {
    return members;
  }

  /** How many milliseconds behind the present the source's points are final. */
  long sourceLag() {
    return source.lag().toMillis();
  }

  /**
   * Starts the takers afresh from {@code window}. If the read fails, they stay as they were.
   *
   * @param scoringFrom models that go on learning take nothing from this time on: they will learn
   *     those points after scoring them
   */
  void fit(List<Member> takers, TimeRange window, long scoringFrom, DoubleConsumer progress) {
    TimeRange past = new TimeRange(window.from(), Math.min(window.to(), scoringFrom - 1));
    meter.state = JobStatus.State.FITTING;
    if (takers.isEmpty()) {
      return;
    }
    DoubleConsumer unlessStopping =
        share -> {
          shift.checkNotStopping();
          progress.accept(share);
        };
    Function<Unit, Unit.Pass> start =
        unit -> unit.fit(unit.lifecycle() == Lifecycle.OFFLINE ? window : past);
    probe.stage(
        Stage.Kind.FIT, window, models -> pass(takers, start, window, unlessStopping, models));
    takers.forEach(member -> member.fitted = true);
  }

  /**
   * Scores {@code range} and returns once the sink has it all. Safe to repeat after a failure. The
   * takers must all be replaying, in which case nothing is sent, or none of them.
   */
  void score(List<Member> takers, TimeRange range, DoubleConsumer progress) {
    meter.state = JobStatus.State.SCORING;
    flush();
    outbox.mute(takers.get(0).isReplaying());
    long before = meter.pointsRead.get();
    try {
      probe.stage(
          Stage.Kind.SCORE,
          range,
          models -> {
            pass(takers, unit -> unit.score(range), range, progress, models);
            flush();
          });
    } catch (RuntimeException e) {
      if (meter.pointsRead.get() > before || holdsOutput()) {
        takers.forEach(member -> member.brokenUntil = Math.max(member.brokenUntil, range.to()));
      }
      throw e;
    }
  }

  /** Whether there are scores that the sink has not taken. */
  boolean holdsOutput() {
    return !outbox.isEmpty();
  }

  void flush() {
    outbox.flush();
  }

  /** Reads {@code range} only to see whether that fails. */
  void tryReading(TimeRange range) {
    queries.forEach(query -> read(query, range, List.of(), share -> {}));
  }

  private void pass(
      List<Member> takers,
      Function<Unit, Unit.Pass> start,
      TimeRange range,
      DoubleConsumer progress,
      Probe.Models models) {
    List<Share> shares = new ArrayList<>();
    try {
      for (Member member : takers) {
        Watch watch = member.watch();
        ModelMeter model =
            models.add(watch.modelAlias(), String.join(",", JobMeter.aliases(watch)));
        UnitCounts before = member.unit.counts();
        shares.add(new Share(member.unit, start.apply(member.unit), model, before));
      }
      for (Query query : queries) {
        List<Consumer<Series>> receivers = receivers(shares, query);
        long before = meter.pointsRead.get();
        if (!receivers.isEmpty() && !range.isEmpty()) {
          read(query, range, receivers, progress);
          gaveData.merge(query, meter.pointsRead.get() > before, Boolean::logicalOr);
        }
      }
      shares.forEach(share -> share.meter().time(share.pass()::finish));
    } finally {
      shares.forEach(Job::end);
      meter.count(members);
    }
  }

  private static List<Consumer<Series>> receivers(List<Share> shares, Query query) {
    List<Consumer<Series>> receivers = new ArrayList<>();
    for (Share share : shares) {
      Unit.Pass pass = share.pass();
      for (Input input : share.unit().inputs()) {
        if (input.query().equals(query)) {
          receivers.add(share.meter().timed(piece -> pass.accept(input, piece)));
        }
      }
    }
    return receivers;
  }

  private static void end(Share share) {
    share.pass().close();
    UnitCounts before = share.before();
    UnitCounts after = share.unit().counts();
    share
        .meter()
        .count(
            after.accepted() - before.accepted(),
            after.produced() - before.produced(),
            after.failed() - before.failed());
  }

  private void read(
      Query query, TimeRange range, List<Consumer<Series>> receivers, DoubleConsumer progress) {
    double length = range.to() - range.from() + 1.0;
    budget.awaitRestores();
    ticket.enter(shift::closing);
    try {
      source.read(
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
      ticket.leave();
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
    skip("skipped", watch, series, why);
  }

  @Override
  public void refused(Watch watch, Labels series, String why) {
    skip("refused", watch, series, why);
  }

  private void skip(String topic, Watch watch, Labels series, String why) {
    modelComplaints.report(
        Level.WARNING,
        topic + " " + watch.modelAlias(),
        () -> "model '%s' skips %s, which %s".formatted(watch.modelAlias(), series, why));
  }

  /** Whether the failure may lie in what was asked for, so that other ranges could still work. */
  static boolean isRejection(TallywatchException failure) {
    return failure.kind() == ErrorKind.BAD_QUERY || failure.kind() == ErrorKind.LIMIT_EXCEEDED;
  }
}
