package io.tallywatch.models;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** State that can be put away and continued exactly. */
public interface Stateful {
  /** Writes the state as plain data. Never called in the middle of a fit, and changes nothing. */
  void save(DataOutput out) throws IOException;

  /**
   * Reads exactly what {@link #save} wrote, into a new detector of the same model and context.
   *
   * @param version the {@link Model#stateVersion} that wrote it, never above the present one
   */
  void restore(DataInput in, int version) throws IOException;
}
