package io.tallywatch.models;

/** When a model's detectors learn, and what a scheduled fit does to them. */
public enum Lifecycle {
  /** Learns from every point. Each fit starts it afresh; a new series starts at once. */
  ONLINE,
  /** As {@link #ONLINE}, but only the first fit counts: later ones leave it alone. */
  CONTINUOUS,
  /** Needs its whole fit window at once, then learns from every point. */
  TUNED,
  /** Needs its whole fit window at once, then is frozen until the next fit. */
  OFFLINE;

  /** Whether a series that no fit has seen must wait for the next one. */
  public boolean needsFit() {
    return this == TUNED || this == OFFLINE;
  }
}
