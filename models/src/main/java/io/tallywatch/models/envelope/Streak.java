package io.tallywatch.models.envelope;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The latest errors that have one sign and agree in size: the evidence for a level shift. */
final class Streak {
  /** Ordinary points beside a spike must not lengthen it into a shift, whatever their sign. */
  private static final double MAX_RATIO = 4;

  private int length;
  private double mean;

  /** Adds an error; those under {@code noise} always agree in size. */
  void add(double error, double noise) {
    double larger = Math.max(Math.abs(error), Math.abs(mean));
    double smaller = Math.min(Math.abs(error), Math.abs(mean));
    if (error == 0
        || (error > 0) != (mean > 0)
        || (larger > noise && larger > MAX_RATIO * smaller)) {
      clear();
    }
    if (error != 0) {
      mean += (error - mean) / ++length;
    }
  }

  /** Takes off what ordinary learning has made up already. */
  void discount(double learned) {
    mean -= learned;
  }

  int length() {
    return length;
  }

  double mean() {
    return mean;
  }

  void clear() {
    length = 0;
    mean = 0;
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(length);
    out.writeDouble(mean);
  }

  void restore(DataInput in) throws IOException {
    length = in.readInt();
    mean = in.readDouble();
  }
}
