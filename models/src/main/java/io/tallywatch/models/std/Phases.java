package io.tallywatch.models.std;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** A number for each phase of the season that has had one, and their mean in constant time. */
final class Phases {
  private final double[] values;
  private int known;
  private double mean;
  private int changes;

  Phases(int period) {
    values = new double[period];
    Arrays.fill(values, Double.NaN);
  }

  /** NaN if the phase has had none. */
  double get(int phase) {
    return values[phase];
  }

  double mean() {
    return mean;
  }

  int known() {
    return known;
  }

  void set(int phase, double value) {
    double old = values[phase];
    values[phase] = value;
    if (Double.isNaN(old)) {
      known++;
      old = mean;
    }
    mean += (value - old) / known;
    if (++changes == values.length) {
      recount(value);
    }
  }

  /** Sheds the rounding that a huge value leaves behind in a running mean. */
  private void recount(double reference) {
    double share = 1.0 / known;
    double offset = 0;
    for (double value : values) {
      offset += Double.isNaN(value) ? 0 : (value - reference) * share;
    }
    mean = reference + offset;
    changes = 0;
  }

  void save(DataOutput out) throws IOException {
    out.writeDouble(mean);
    out.writeInt(changes);
    for (double value : values) {
      out.writeDouble(value);
    }
  }

  void restore(DataInput in) throws IOException {
    mean = in.readDouble();
    changes = in.readInt();
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readDouble();
      known += Double.isNaN(values[i]) ? 0 : 1;
    }
  }
}
