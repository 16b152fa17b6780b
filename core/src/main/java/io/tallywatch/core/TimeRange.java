package io.tallywatch.core;

import java.time.Instant;

/** From {@code from} to {@code to} in Unix milliseconds, both included; empty if from is later. */
public record TimeRange(long from, long to) {
  public static TimeRange of(Instant from, Instant to) {
    return new TimeRange(from.toEpochMilli(), to.toEpochMilli());
  }

  public boolean isEmpty() {
    return from > to;
  }

  public boolean contains(long time) {
    return from <= time && time <= to;
  }

  /** Moves both ends inwards to multiples of {@code step} milliseconds. */
  public TimeRange alignedTo(long step) {
    return new TimeRange(from + Math.floorMod(-from, step), to - Math.floorMod(to, step));
  }

  @Override
  public String toString() {
    return Instant.ofEpochMilli(from) + " to " + Instant.ofEpochMilli(to);
  }
}
