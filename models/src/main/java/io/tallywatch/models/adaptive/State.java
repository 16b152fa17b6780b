package io.tallywatch.models.adaptive;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Saves or restores fields by one listing, {@code x = state.of(x)}, so the two cannot drift apart.
 */
abstract class State {
  abstract long of(long value) throws IOException;

  abstract int of(int value) throws IOException;

  abstract char of(char value) throws IOException;

  final double of(double value) throws IOException {
    return Double.longBitsToDouble(of(Double.doubleToLongBits(value)));
  }

  final void of(double[] values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      values[i] = of(values[i]);
    }
  }

  final void of(float[] values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      values[i] = Float.intBitsToFloat(of(Float.floatToIntBits(values[i])));
    }
  }

  final void of(char[] values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      values[i] = of(values[i]);
    }
  }

  static State saving(DataOutput out) {
    return new State() {
      @Override
      long of(long value) throws IOException {
        out.writeLong(value);
        return value;
      }

      @Override
      int of(int value) throws IOException {
        out.writeInt(value);
        return value;
      }

      @Override
      char of(char value) throws IOException {
        out.writeChar(value);
        return value;
      }
    };
  }

  static State restoring(DataInput in) {
    return new State() {
      @Override
      long of(long value) throws IOException {
        return in.readLong();
      }

      @Override
      int of(int value) throws IOException {
        return in.readInt();
      }

      @Override
      char of(char value) throws IOException {
        return in.readChar();
      }
    };
  }
}
