package io.tallywatch.rating.internal.store;

import io.tallywatch.rating.Period;

/**
 * What was amiss with the samples behind one scope's usage of one type in one period.
 *
 * @param series how many series it was seen in
 * @param example the labels of one of them
 */
public record Doubt(
    String scope, Period period, String type, Kind kind, long series, String example) {
  /** Stored by name. */
  public enum Kind {
    /** A series had no samples for a while, and then went on. */
    GAP,
    /** A counter fell. */
    RESET
  }
}
