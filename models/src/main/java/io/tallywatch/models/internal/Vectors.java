package io.tallywatch.models.envelope;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Arithmetic on arrays of one length, in place. */
final class Vectors {
  private Vectors() {}

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  static void addScaled(double[] target, double factor, double[] source) {
    for (int i = 0; i < target.length; i++) {
      target[i] += factor * source[i];
    }
  }

  static void scale(double[] target, double factor) {
    for (int i = 0; i < target.length; i++) {
      target[i] *= factor;
    }
  }

  static void save(double[] values, DataOutput out) throws IOException {
    out.writeInt(values.length);
    for (double value : values) {
      out.writeDouble(value);
    }
  }

  static void restore(double[] values, DataInput in) throws IOException {
    int length = in.readInt();
    if (length != values.length) {
      throw new IOException(
          "the saved envelope has %d numbers where these settings need %d"
              .formatted(length, values.length));
    }
    for (int i = 0; i < length; i++) {
      values[i] = in.readDouble();
    }
  }
}
