package io.tallywatch.engine;

import static java.util.Objects.requireNonNull;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.TimeRange;
import io.tallywatch.core.internal.DenseMap;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The series that a unit holds for one query, from their first point until they are forgotten, with
 * their output labels and their silence. All that a series takes is freed in one place.
 */
final class Census<T extends Tracked> {
  /** The unit's part in a series' life. */
  interface Keeper<T> {
    /** Takes a new series on; null if it is another shard's or over the cap. */
    @Nullable T admit(Labels labels);

    void release(T series);

    void save(T series, DataOutput out) throws IOException;

    /** Reads what {@link #save} wrote, also for a series that was not admitted. */
    void restore(@Nullable T series, DataInput in, int stateVersion) throws IOException;
  }

  /** Where a query's outputs go. */
  record Binding(Watch watch, Input input, Outputs outputs, Emitter emitter) {}

  private static final int CLAIMED = 1;
  private static final int PULSE = 2;
  private static final int PULSE_CLAIMED = 4;

  private final DenseMap<Labels, T> series = new DenseMap<>();
  private final Keeper<T> keeper;
  private final UnitMeter meter;
  private Binding binding;
  private Emitter.@Nullable Outlet outlet;
  private @Nullable Silence silence;

  Census(Binding binding, Keeper<T> keeper, UnitMeter meter) {
    this.binding = binding;
    this.keeper = keeper;
    this.meter = meter;
    openOutlets();
  }

  /** Moves to other outlets. Of two series whose outputs collide, the same one keeps the labels. */
  void rebind(Binding next) {
    binding = next;
    openOutlets();
    for (T one : series.values()) {
      reclaim(one, flags(one));
    }
  }

  private void openOutlets() {
    Outputs outputs = binding.outputs().ofModel();
    String alias = binding.input().query().alias();
    outlet = outputs.size() > 0 ? binding.emitter().outlet(binding.watch(), alias, outputs) : null;
    silence =
        binding.outputs().hasSilence()
            ? new Silence(binding.watch(), binding.input(), binding.emitter())
            : null;
  }

  private static int flags(Tracked one) {
    return (one.claimed != null ? CLAIMED : 0)
        | (one.pulse != null ? PULSE : 0)
        | (one.pulse != null && one.pulse.claimed != null ? PULSE_CLAIMED : 0);
  }

  private void reclaim(T one, int flags) {
    one.claimed = null;
    if ((flags & CLAIMED) != 0) {
      claim(one);
    }
    if (silence == null) {
      one.pulse = null;
    } else if (one.pulse != null) {
      one.pulse.claimed = null;
      if ((flags & PULSE_CLAIMED) != 0) {
        silence.claim(one, one.pulse);
      }
    }
  }

  @Nullable T get(Labels labels) {
    return series.get(labels);
  }

  Collection<T> all() {
    return series.values();
  }

  /** The series of a piece to score; null if it has no point in the range, or is not taken on. */
  @Nullable T toScore(Series piece, TimeRange range) {
    T one = sight(piece, range, false);
    if (one != null && silence != null) {
      silence.score(one, piece, range);
    }
    return one;
  }

  /** Says that a range to score has been read in full. */
  void scored(TimeRange range) {
    if (silence != null && !range.isEmpty()) {
      for (T one : series.values()) {
        silence.scored(one, range);
      }
    }
  }

  /** As {@link #toScore}, for a fit that ends with {@link #endFit}. */
  @Nullable T toFit(Series piece, TimeRange window) {
    T one = sight(piece, window, true);
    if (one != null) {
      one.inWindow = true;
      if (silence != null) {
        silence.learn(one, piece, window);
      }
    }
    return one;
  }

  /**
   * Keeps the series of the fit's window, and any whose silence is still to be told. Output labels
   * are claimed afresh, so that a renamed metric takes over from its old self.
   */
  void adoptFit(TimeRange window) {
    meter.dropped +=
        removeIf(one -> !one.inWindow && (one.pulse == null || !one.pulse.isAwaited()));
    openOutlets();
    for (T one : series.values()) {
      one.provisional = false;
      reclaim(one, 0);
      if (silence != null) {
        silence.learned(one, window);
      }
    }
  }

  /** Frees the series that only a failed fit knew. */
  void endFit() {
    removeIf(one -> one.provisional);
    series.values().forEach(one -> one.inWindow = false);
  }

  private @Nullable T sight(Series piece, TimeRange range, boolean provisional) {
    int end = piece.indexAfter(range.to());
    if (end == 0 || piece.time(end - 1) < range.from()) {
      return null;
    }
    T one = series.get(piece.labels());
    if (one == null) {
      one = admit(piece.labels());
      if (one == null) {
        return null;
      }
      one.provisional = provisional;
    }
    one.seen = Math.max(one.seen, piece.time(end - 1));
    return one;
  }

  private @Nullable T admit(Labels labels) {
    T one = keeper.admit(labels);
    if (one != null) {
      series.putIfAbsent(labels, one);
    }
    return one;
  }

  /** Whether the series has outputs of the model to write. */
  boolean writes(T one) {
    if (one.claimed == null) {
      claim(one);
    }
    return one.claimed != null;
  }

  /** Makes room for points of those outputs; null if it has none. */
  Emitter.@Nullable Row open(T one, int size) {
    return writes(one) && outlet != null ? outlet.open(requireNonNull(one.claimed), size) : null;
  }

  private void claim(T one) {
    one.claimed = outlet == null ? null : outlet.claim(one.labels);
  }

  void forgetBefore(long time) {
    meter.dropped += removeIf(one -> one.seen < time);
  }

  void clear() {
    removeIf(one -> true);
  }

  private int removeIf(Predicate<T> gone) {
    List<T> removed = series.removeIf(gone);
    for (T one : removed) {
      if (outlet != null && one.claimed != null) {
        outlet.release(one.claimed);
      }
      if (silence != null) {
        silence.release(one);
      }
      keeper.release(one);
    }
    return removed.size();
  }

  long silent() {
    return silence == null
        ? 0
        : series.values().stream().filter(one -> one.pulse != null && one.pulse.isSilent()).count();
  }

  void save(UnitFormat format, DataOutput out) throws IOException {
    out.writeInt(series.size());
    for (T one : series.values()) {
      format.writeLabels(one.labels, out);
      out.writeLong(one.seen);
      out.writeByte(flags(one));
      if (one.pulse != null) {
        one.pulse.save(out);
      }
      keeper.save(one, out);
    }
  }

  void restore(UnitFormat format, DataInput in, int stateVersion) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      Labels labels = format.readLabels(in);
      long seen = in.readLong();
      int flags = in.readUnsignedByte();
      Pulse pulse = (flags & PULSE) != 0 ? Pulse.restore(in) : null;
      if (series.get(labels) != null) {
        throw new IOException("the saved state holds a series twice");
      }
      T one = admit(labels);
      if (one != null) {
        one.seen = seen;
        one.pulse = pulse;
        reclaim(one, flags);
      }
      keeper.restore(one, in, stateVersion);
    }
  }
}
