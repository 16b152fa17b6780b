package io.tallywatch.engine;

import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;

/** Walks a group's channels together, one time after another. */
final class Frames {
  private final List<Channel> channels;
  private final List<Spool.Cursor> cursors;
  private final double[] values;
  private final boolean[] present;
  private long time;

  Frames(SortedMap<Channel, Spool.Track> tracks) {
    channels = List.copyOf(tracks.keySet());
    cursors = tracks.values().stream().map(Spool.Track::cursor).toList();
    values = new double[channels.size()];
    present = new boolean[channels.size()];
  }

  /** Moves to the next time at which any channel has a point; false if there is none. */
  boolean next() {
    time = Spool.Cursor.END;
    for (Spool.Cursor cursor : cursors) {
      time = Math.min(time, cursor.time());
    }
    if (time == Spool.Cursor.END) {
      return false;
    }
    Arrays.fill(values, Double.NaN);
    for (int i = 0; i < values.length; i++) {
      present[i] = cursors.get(i).time() == time;
      if (present[i]) {
        values[i] = cursors.get(i).take();
      }
    }
    return true;
  }

  List<Channel> channels() {
    return channels;
  }

  long time() {
    return time;
  }

  /** Whether the channel has a point at this time, finite or not. */
  boolean has(int channel) {
    return present[channel];
  }

  double value(int channel) {
    return values[channel];
  }
}
