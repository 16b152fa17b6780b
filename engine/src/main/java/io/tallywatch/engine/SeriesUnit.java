package io.tallywatch.engine;

import static java.util.Objects.requireNonNull;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.TimeRange;
import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A detector for each series of one query, fed as the series stream by. */
final class SeriesUnit implements Unit {
  private static final long POINT_BYTES = 16;

  private final SeriesModel model;
  private final Context context;
  private final long stateBytes;
  private final long estimateBytes;
  private final Feed feed;
  private final UnitMeter meter = new UnitMeter();
  private final Admission admission;
  private final Census<Instance> census;
  private Watch watch;
  private Workbench bench;

  private static final class Instance extends Tracked {
    /** Null until first needed, and after its model has failed. */
    @Nullable SeriesScorer scorer;

    long last = Long.MIN_VALUE;

    /** What the fit under way has made of it. All else is shared, so a refit costs little. */
    @Nullable SeriesScorer nextScorer;

    long nextLast = Long.MIN_VALUE;

    Instance(Labels labels) {
      super(labels);
    }
  }

  SeriesUnit(Watch watch, SeriesModel model, Outputs outputs, Workbench bench) {
    this.watch = watch;
    this.model = model;
    this.bench = bench;
    context = watch.inputs().get(0).context();
    stateBytes = model.detectorBytes(context);
    estimateBytes = 48 + 8L * Estimate.columnNames(model).size();
    feed = new Feed(model, context);
    admission = new Admission(watch, bench, meter);
    census = new Census<>(binding(watch, outputs, bench), new Keeper(), meter);
  }

  private static Census.Binding binding(Watch watch, Outputs outputs, Workbench bench) {
    return new Census.Binding(watch, watch.inputs().get(0), outputs, bench.emitter());
  }

  @Override
  public Watch watch() {
    return watch;
  }

  @Override
  public Pass fit(TimeRange window) {
    return lifecycle().needsFit() ? new SpooledFit(window) : new StreamingFit(window);
  }

  @Override
  public Pass score(TimeRange range) {
    return new Scoring(range);
  }

  private void setScorer(Instance instance, @Nullable SeriesScorer scorer) {
    meter.detectors += (scorer != null ? 1 : 0) - (instance.scorer != null ? 1 : 0);
    instance.scorer = scorer;
  }

  private void failed(Instance instance, RuntimeException cause) {
    bench.modelFailed(watch, instance.labels, cause);
    meter.failed.incrementAndGet();
  }

  @Override
  public void forgetBefore(long time) {
    census.forgetBefore(time);
  }

  @Override
  public UnitCounts counts() {
    return meter.counts(census.silent());
  }

  @Override
  public void rebind(Watch next, Outputs outputs, Workbench nextBench) {
    watch = next;
    bench = nextBench;
    admission.rebind(next, nextBench);
    census.rebind(binding(next, outputs, nextBench));
  }

  @Override
  public void save(DataOutput out) throws IOException {
    UnitFormat.save(model, out, format -> census.save(format, out));
  }

  @Override
  public void restore(DataInput in) throws IOException {
    UnitFormat.restore(this, in, (format, version) -> census.restore(format, in, version));
  }

  @Override
  public void close() {
    census.clear();
  }

  private final class Keeper implements Census.Keeper<Instance> {
    @Override
    public @Nullable Instance admit(Labels labels) {
      if (!admission.isOurs(labels)) {
        return null;
      }
      Instance instance = new Instance(labels);
      return admission.admit(instance, stateBytes, 0) ? instance : null;
    }

    @Override
    public void release(Instance instance) {
      setScorer(instance, null);
      admission.release(instance);
    }

    @Override
    public void save(Instance instance, DataOutput out) throws IOException {
      out.writeLong(instance.last);
      out.writeBoolean(instance.scorer != null);
      if (instance.scorer != null) {
        instance.scorer.save(out);
      }
    }

    @Override
    public void restore(@Nullable Instance instance, DataInput in, int version) throws IOException {
      long last = in.readLong();
      SeriesScorer scorer = in.readBoolean() ? new SeriesScorer(model, context) : null;
      if (scorer != null) {
        scorer.restore(in, version);
      }
      if (instance != null) {
        instance.last = last;
        setScorer(instance, scorer);
      }
    }
  }

  /** Short pieces, which are all that a live round has, are scored with nothing allocated. */
  private final class Scoring implements Pass {
    private final TimeRange range;
    private final Lanes lanes = new Lanes(bench.fitters());
    private final Deque<Recording> spare = new ArrayDeque<>();

    Scoring(TimeRange range) {
      this.range = range;
    }

    @Override
    public void accept(Input from, Series piece) {
      Instance instance = census.toScore(piece, range);
      if (instance == null) {
        return;
      }
      int first = piece.indexAfter(Math.max(instance.last, range.from() - 1));
      int end = piece.indexAfter(range.to());
      if (first >= end) {
        return;
      }
      lanes.settle(instance);
      if (instance.scorer == null && lifecycle().needsFit()) {
        bench
            .troubles()
            .skipped(watch, piece.labels(), "was not fitted, and waits for the next fit");
      } else if (census.writes(instance)) {
        if (end - first < Lanes.LONG_PIECE) {
          lanes.drain();
          scoreHere(instance, piece, first, end);
        } else {
          scoreLong(instance, piece, first, end);
        }
        bench.emitter().pause();
      }
    }

    private void scoreHere(Instance instance, Series piece, int first, int end) {
      instance.last = piece.time(end - 1);
      feed.score(instance.scorer, piece, first, end, open(instance, end - first));
      book(instance, feed);
    }

    private void scoreLong(Instance instance, Series piece, int first, int end) {
      int points = end - first;
      long bytes = points * (POINT_BYTES + estimateBytes);
      if (!lanes.wants(points, bytes)) {
        lanes.run(points, () -> scoreHere(instance, piece, first, end));
        return;
      }
      instance.last = piece.time(end - 1);
      Recording copy = spare.isEmpty() ? new Recording(model) : spare.pop();
      copy.copy(piece, first, end);
      Feed own = new Feed(model, context);
      lanes.add(
          instance,
          points,
          bytes,
          () -> own.score(instance.scorer, copy.points, 0, points, copy),
          () -> {
            copy.replay(open(instance, points));
            spare.push(copy);
            book(instance, own);
          });
    }

    private Emitter.Row open(Instance instance, int points) {
      return requireNonNull(census.open(instance, points));
    }

    private void book(Instance instance, Feed done) {
      setScorer(instance, done.scorer);
      meter.accepted += done.finite;
      meter.produced += done.finite;
      if (done.failure != null) {
        failed(instance, done.failure);
      }
    }

    @Override
    public void finish() {
      lanes.drain();
      bench.emitter().pause();
      census.scored(range);
    }

    /** Detectors have seen the pieces in hand, so the emitter must get them. */
    @Override
    public void close() {
      lanes.close();
    }
  }

  /** Builds new detectors beside the present ones. */
  private abstract class Fit implements Pass {
    final TimeRange window;

    Fit(TimeRange window) {
      this.window = window;
    }

    void adopt() {
      census.adoptFit(window);
      for (Instance instance : census.all()) {
        setScorer(instance, instance.nextScorer);
        instance.last = instance.nextLast;
      }
    }

    @Override
    public void close() {
      census.endFit();
      for (Instance instance : census.all()) {
        instance.nextScorer = null;
        instance.nextLast = Long.MIN_VALUE;
      }
    }
  }

  /** Online detectors learn each piece as it arrives. */
  private final class StreamingFit extends Fit {
    private final Lanes lanes = new Lanes(bench.fitters());
    private final Deque<Recording> spare = new ArrayDeque<>();

    StreamingFit(TimeRange window) {
      super(window);
    }

    @Override
    public void accept(Input from, Series piece) {
      Instance instance = census.toFit(piece, window);
      if (instance == null) {
        return;
      }
      int first = piece.indexAfter(Math.max(instance.nextLast, window.from() - 1));
      int end = piece.indexAfter(window.to());
      if (first >= end) {
        return;
      }
      lanes.settle(instance);
      instance.nextLast = piece.time(end - 1);
      if (end - first < Lanes.LONG_PIECE) {
        learnHere(instance, piece, first, end);
      } else {
        learnLong(instance, piece, first, end);
      }
    }

    private void learnHere(Instance instance, Series piece, int first, int end) {
      feed.learn(instance.nextScorer, piece, first, end);
      book(instance, feed);
    }

    private void learnLong(Instance instance, Series piece, int first, int end) {
      int points = end - first;
      if (!lanes.wants(points, points * POINT_BYTES)) {
        lanes.run(points, () -> learnHere(instance, piece, first, end));
        return;
      }
      Recording copy = spare.isEmpty() ? new Recording(model) : spare.pop();
      copy.copy(piece, first, end);
      Feed own = new Feed(model, context);
      lanes.add(
          instance,
          points,
          points * POINT_BYTES,
          () -> own.learn(instance.nextScorer, copy.points, 0, points),
          () -> {
            spare.push(copy);
            book(instance, own);
          });
    }

    private void book(Instance instance, Feed done) {
      instance.nextScorer = done.scorer;
      meter.accepted += done.finite;
      if (done.failure != null) {
        failed(instance, done.failure);
      }
    }

    @Override
    public void close() {
      lanes.close();
      super.close();
    }

    @Override
    public void finish() {
      lanes.drain();
      for (Instance instance : census.all()) {
        try {
          if (instance.nextScorer != null) {
            instance.nextScorer.fit();
          }
        } catch (RuntimeException e) {
          instance.nextScorer = null;
          failed(instance, e);
        }
      }
      adopt();
    }
  }

  /** The others get their window from a spool, so that few of them hold one at a time. */
  private final class SpooledFit extends Fit {
    private final Spool spool;
    private final Map<Instance, Spool.Track> tracks = new LinkedHashMap<>();

    SpooledFit(TimeRange window) {
      super(window);
      spool = new Spool(bench.spoolDirectory(), window);
    }

    @Override
    public void accept(Input from, Series piece) {
      Instance instance = census.toFit(piece, window);
      if (instance != null) {
        tracks.computeIfAbsent(instance, key -> spool.newTrack()).append(piece);
      }
    }

    @Override
    public void finish() {
      bench.fitEach(tracks.entrySet(), track -> fit(track.getKey(), track.getValue().cursor()));
      adopt();
    }

    private void fit(Instance instance, Spool.Cursor cursor) {
      try {
        SeriesScorer scorer = new SeriesScorer(model, context);
        long finite = 0;
        for (long time; (time = cursor.time()) != Spool.Cursor.END; ) {
          double value = cursor.take();
          scorer.learn(time, value);
          finite += Double.isFinite(value) ? 1 : 0;
        }
        meter.fitted.addAndGet(finite);
        instance.nextScorer = scorer.fit() ? scorer : null;
      } catch (RuntimeException e) {
        failed(instance, e);
      }
    }

    @Override
    public void close() {
      super.close();
      spool.close();
    }
  }
}
