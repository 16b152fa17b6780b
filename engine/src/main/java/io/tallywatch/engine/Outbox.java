package io.tallywatch.engine;

import static java.util.Objects.requireNonNullElse;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.core.PointsRefusedException;
import io.tallywatch.core.Sink;
import io.tallywatch.core.Source;
import io.tallywatch.core.internal.DenseMap;
import io.tallywatch.models.Estimate;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names a job's scores, gathers them into bounded batches and holds each until the sink has taken
 * it. Writing happens on the job's own thread, so a slow sink slows the reader.
 */
final class Outbox implements Emitter {
  private static final int MAX_VALUES = 200_000;
  private static final int MAX_ENTRIES = 8_192;

  private final Sink sink;
  private final MetricFormat format;
  private final JobMeter meter;
  private final Complaints complaints;
  private final List<EntryRow> rows = new ArrayList<>();
  private int openRows;
  private Batch batch = new Batch();
  private long scored;
  private long anomalous;
  private long finite;
  private boolean muted;
  private Observer observer = Observer.NONE;

  Outbox(Sink sink, MetricFormat format, JobMeter meter, Complaints complaints) {
    this.sink = sink;
    this.format = format;
    this.meter = meter;
    this.complaints = complaints;
  }

  @Override
  public Outlet outlet(Watch watch, String queryKey, Outputs outputs) {
    // Where the format has no place for a query's name, fields collide, and claiming says so.
    return format.namesQuery()
        ? new FieldOutlet(queryKey, key -> outletOfKey(watch, key, outputs))
        : outletOfKey(watch, queryKey, outputs);
  }

  private Outlet outletOfKey(Watch watch, String queryKey, Outputs outputs) {
    return format.labelsVaryByOutput()
        ? new OutletPerOutput(watch, queryKey, outputs)
        : new SharedOutlet(watch, queryKey, outputs);
  }

  @Override
  public void pause() {
    openRows = 0;
    if (batch.valueCount() >= MAX_VALUES || batch.entryCount() >= MAX_ENTRIES) {
      send();
    }
  }

  /** Writes all that is held, and frees the buffers, which an idle job has no use for. */
  void flush() {
    send();
    batch = new Batch();
    rows.clear();
    openRows = 0;
  }

  /** Whether the sink has all that was scored. Until then, units are ahead of it. */
  boolean isEmpty() {
    return batch.entryCount() == 0;
  }

  /** How many of the values that it holds are points. */
  long finiteValues() {
    return finite;
  }

  /** Tells this observer of each anomalous point from now on. */
  void tell(Observer observer) {
    this.observer = observer;
  }

  /** While muted, scores are dropped uncounted: for a replay of what the sink already has. */
  void mute(boolean muted) {
    this.muted = muted;
  }

  private void send() {
    if (muted) {
      batch.clear();
      clearCounts();
      return;
    }
    long refused = 0;
    try {
      if (finite > 0) {
        sink.write(batch);
      }
    } catch (PointsRefusedException e) {
      refused = e.points();
      complaints.report(Level.WARNING, "refused", e::getMessage);
    }
    batch.clear();
    meter.pointsScored.addAndGet(scored);
    meter.anomalousPoints.addAndGet(anomalous);
    meter.valuesWritten.addAndGet(finite - refused);
    meter.valuesRefused.addAndGet(refused);
    clearCounts();
  }

  private void clearCounts() {
    scored = 0;
    anomalous = 0;
    finite = 0;
  }

  /** The usual case: all outputs of a series share one set of labels and one batch entry. */
  private final class SharedOutlet implements Outlet {
    private final Watch watch;
    private final String queryKey;
    private final Labels generated;
    private final Outputs outputs;
    private final List<String> names;
    private final boolean hasScore;
    private final DenseMap<Labels, Labels> owners = new DenseMap<>();

    SharedOutlet(Watch watch, String queryKey, Outputs outputs) {
      this.watch = watch;
      this.queryKey = queryKey;
      generated = format.generated(watch, outputs.names().get(0), queryKey);
      this.outputs = outputs;
      names = outputs.names().stream().map(name -> format.name(name, queryKey)).toList();
      hasScore = outputs.names().contains(Outputs.SCORE);
    }

    @Override
    public @Nullable Labels claim(Labels input) {
      Labels labels = input.without(Labels.NAME).without(Source.FIELD).with(generated);
      Labels owner = owners.putIfAbsent(labels, input);
      if (owner == null || owner.equals(input)) {
        return labels;
      }
      meter.seriesErrors.incrementAndGet();
      complaints.report(
          Level.ERROR,
          "collision",
          () ->
              ("%s is not scored, because its output would have the same labels as that of %s;"
                      + " tell them apart with label_replace, or give each its own query")
                  .formatted(input, owner));
      return null;
    }

    @Override
    public void release(Labels claimed) {
      owners.remove(claimed);
    }

    @Override
    public Row open(Labels claimed, int size) {
      Batch.Entry entry = batch.add(claimed, names, size);
      if (openRows == rows.size()) {
        rows.add(new EntryRow(this, entry));
      }
      EntryRow row = rows.get(openRows++);
      row.outlet = this;
      row.entry = entry;
      return row;
    }
  }

  /** For a format with $VAR in a label: each output is an outlet of its own. */
  private final class OutletPerOutput implements Outlet {
    private final List<SharedOutlet> outlets;
    private final Map<Labels, List<Labels>> claims = new HashMap<>();

    OutletPerOutput(Watch watch, String queryKey, Outputs outputs) {
      outlets =
          outputs.names().stream()
              .map(name -> new SharedOutlet(watch, queryKey, outputs.filter(name::equals)))
              .toList();
    }

    @Override
    public @Nullable Labels claim(Labels input) {
      List<Labels> claimed = new ArrayList<>();
      for (SharedOutlet outlet : outlets) {
        Labels labels = outlet.claim(input);
        if (labels == null) {
          return null;
        }
        claimed.add(labels);
      }
      claims.put(input, claimed);
      return input;
    }

    @Override
    public void release(Labels input) {
      List<Labels> claimed = claims.remove(input);
      for (int i = 0; claimed != null && i < claimed.size(); i++) {
        outlets.get(i).release(claimed.get(i));
      }
    }

    @Override
    public Row open(Labels input, int size) {
      List<Labels> claimed = claims.getOrDefault(input, List.of());
      Row[] parts = new Row[claimed.size()];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = outlets.get(i).open(claimed.get(i), size);
      }
      return (index, time, estimate) -> {
        for (Row part : parts) {
          part.put(index, time, estimate);
        }
      };
    }
  }

  private final class EntryRow implements Row {
    SharedOutlet outlet;
    Batch.Entry entry;

    EntryRow(SharedOutlet outlet, Batch.Entry entry) {
      this.outlet = outlet;
      this.entry = entry;
    }

    @Override
    public void put(int index, long time, Estimate estimate) {
      Outputs outputs = outlet.outputs;
      entry.setTime(index, time);
      for (int output = 0; output < outputs.size(); output++) {
        double value = outputs.value(output, estimate);
        entry.setValue(output, index, value);
        finite += Double.isFinite(value) ? 1 : 0;
      }
      if (outlet.hasScore && estimate.score() >= 0) {
        scored++;
        if (estimate.score() > 1) {
          flag(time, estimate);
        }
      }
    }

    private void flag(long time, Estimate estimate) {
      anomalous++;
      if (!observer.equals(Observer.NONE)) {
        Labels series = requireNonNullElse(outlet.owners.get(entry.labels()), entry.labels());
        observer.flagged(
            new Flagged(outlet.watch, outlet.queryKey, series, Score.of(time, estimate)));
      }
    }
  }
}
