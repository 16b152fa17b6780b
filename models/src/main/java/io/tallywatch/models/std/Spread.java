package io.tallywatch.models.std;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The weighted root mean square of residuals, kept as a root so that it cannot overflow. */
final class Spread {
  /** Between these, a number can be squared without overflow or loss of digits. */
  private static final double SMALL = 1e-140;

  private static final double LARGE = 1e140;

  private long count;
  private double weight;
  private double value;

  long count() {
    return count;
  }

  double value() {
    return value;
  }

  void add(double residual, double decay) {
    count++;
    weight = weight * decay + 1;
    double gain = 1 / weight;
    double size = value + Math.abs(residual);
    if (size > SMALL && size < LARGE) {
      value = Math.sqrt((1 - gain) * value * value + gain * residual * residual);
    } else if (size < Double.MIN_NORMAL) {
      value = 0;
    } else {
      value = Math.hypot(Math.sqrt(1 - gain) * value, Math.sqrt(gain) * residual);
    }
  }

  void save(DataOutput out) throws IOException {
    out.writeLong(count);
    out.writeDouble(weight);
    out.writeDouble(value);
  }

  void restore(DataInput in) throws IOException {
    count = in.readLong();
    weight = in.readDouble();
    value = in.readDouble();
  }
}
