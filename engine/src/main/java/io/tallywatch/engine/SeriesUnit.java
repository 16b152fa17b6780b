package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.TimeRange;
import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A detector for each series of one query, fed as the series stream by. */
final class SeriesUnit implements Unit {
  private final Watch watch;
  private final SeriesModel model;
  private final Input input;
  private final Context context;
  private final Outputs outputs;
  private final Workbench bench;
  private final Estimate estimate;
  private Map<Labels, Instance> instances = new HashMap<>();
  private Emitter.Outlet outlet;

  private static final class Instance {
    /** The key again: claiming under it spares a second copy of every series' labels. */
    final Labels labels;

    /** Null until first needed, and after its model has failed. */
    @Nullable SeriesScorer scorer;

    @Nullable Labels claimed;
    long last = Long.MIN_VALUE;

    Instance(Labels labels) {
      this.labels = labels;
    }
  }

  SeriesUnit(Watch watch, SeriesModel model, Outputs outputs, Workbench bench) {
    this.watch = watch;
    this.model = model;
    this.input = watch.inputs().get(0);
    this.context = input.context();
    this.outputs = outputs;
    this.bench = bench;
    estimate = new Estimate(model);
    outlet = bench.emitter().outlet(watch, input.query().alias(), outputs);
  }

  @Override
  public Lifecycle lifecycle() {
    return model.lifecycle();
  }

  @Override
  public List<Input> inputs() {
    return List.of(input);
  }

  @Override
  public Pass fit(TimeRange window) {
    return lifecycle().needsFit() ? new SpooledFit(window) : new StreamingFit(window);
  }

  @Override
  public Pass score(TimeRange range) {
    return (from, piece) -> score(piece, range);
  }

  private void score(Series piece, TimeRange range) {
    Instance instance = instances.computeIfAbsent(piece.labels(), Instance::new);
    int first = piece.indexAfter(Math.max(instance.last, range.from() - 1));
    int end = piece.indexAfter(range.to());
    if (first >= end) {
      return;
    }
    if (instance.scorer == null && lifecycle().needsFit()) {
      bench.troubles().skipped(watch, piece.labels(), "was not fitted, and waits for the next fit");
      return;
    }
    Labels claimed = instance.claimed != null ? instance.claimed : outlet.claim(instance.labels);
    if (claimed == null) {
      return;
    }
    instance.claimed = claimed;
    instance.last = piece.time(end - 1);
    Emitter.Row row = outlet.open(claimed, end - first);
    int i = first;
    try {
      SeriesScorer scorer = scorerOf(instance);
      for (; i < end; i++) {
        long time = piece.time(i);
        scorer.score(time, piece.value(i), estimate);
        row.put(i - first, time, estimate);
      }
    } catch (RuntimeException e) {
      instance.scorer = null;
      for (estimate.clear(); i < end; i++) {
        row.put(i - first, piece.time(i), estimate);
      }
      bench.modelFailed(watch, piece.labels(), e);
    }
    bench.emitter().pause();
  }

  private SeriesScorer scorerOf(Instance instance) {
    if (instance.scorer == null) {
      instance.scorer = new SeriesScorer(model, context);
    }
    return instance.scorer;
  }

  private void adopt(Map<Labels, Instance> fitted) {
    instances = fitted;
    outlet = bench.emitter().outlet(watch, input.query().alias(), outputs);
  }

  /** Online detectors learn each piece as it arrives. */
  private final class StreamingFit implements Pass {
    private final TimeRange window;
    private final Map<Labels, Instance> fresh = new HashMap<>();

    StreamingFit(TimeRange window) {
      this.window = window;
    }

    @Override
    public void accept(Input from, Series piece) {
      Instance instance = fresh.computeIfAbsent(piece.labels(), Instance::new);
      int first = piece.indexAfter(Math.max(instance.last, window.from() - 1));
      int end = piece.indexAfter(window.to());
      if (first >= end) {
        return;
      }
      instance.last = piece.time(end - 1);
      try {
        SeriesScorer scorer = scorerOf(instance);
        for (int i = first; i < end; i++) {
          scorer.learn(piece.time(i), piece.value(i));
        }
      } catch (RuntimeException e) {
        instance.scorer = null;
        bench.modelFailed(watch, piece.labels(), e);
      }
    }

    @Override
    public void finish() {
      for (Instance instance : fresh.values()) {
        try {
          if (instance.scorer != null) {
            instance.scorer.fit();
          }
        } catch (RuntimeException e) {
          instance.scorer = null;
          bench.modelFailed(watch, instance.labels, e);
        }
      }
      adopt(fresh);
    }
  }

  /** The others get their window from a spool, so that few of them hold one at a time. */
  private final class SpooledFit implements Pass {
    private final Spool spool;
    private final Map<Labels, Spool.Track> tracks = new HashMap<>();

    SpooledFit(TimeRange window) {
      spool = new Spool(bench.spoolDirectory(), window);
    }

    @Override
    public void accept(Input from, Series piece) {
      tracks.computeIfAbsent(piece.labels(), labels -> spool.newTrack()).append(piece);
    }

    @Override
    public void finish() {
      Map<Labels, Instance> fresh = new ConcurrentHashMap<>();
      bench.fitEach(
          tracks.entrySet(),
          track -> {
            try {
              Instance instance = new Instance(track.getKey());
              SeriesScorer scorer = scorerOf(instance);
              Spool.Cursor cursor = track.getValue().cursor();
              for (long time; (time = cursor.time()) != Spool.Cursor.END; ) {
                scorer.learn(time, cursor.take());
              }
              if (scorer.fit()) {
                fresh.put(instance.labels, instance);
              }
            } catch (RuntimeException e) {
              bench.modelFailed(watch, track.getKey(), e);
            }
          });
      adopt(fresh);
    }

    @Override
    public void close() {
      spool.close();
    }
  }
}
