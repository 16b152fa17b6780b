package io.tallywatch.models.internal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Arithmetic on arrays of one length, in place. */
public final class Vectors {
  private Vectors() {}

  public static double dot(double[] a, double[] b) {
    return dot(a, b, a.length);
  }

  public static double dot(double[] a, double[] b, int length) {
    double sum = 0;
    for (int i = 0; i < length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  public static void addScaled(double[] target, double factor, double[] source) {
    for (int i = 0; i < target.length; i++) {
      target[i] += factor * source[i];
    }
  }

  public static void scale(double[] target, double factor) {
    for (int i = 0; i < target.length; i++) {
      target[i] *= factor;
    }
  }

  public static void save(double[] values, DataOutput out) throws IOException {
    out.writeInt(values.length);
    for (double value : values) {
      out.writeDouble(value);
    }
  }

  public static void restore(double[] values, DataInput in) throws IOException {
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
