package io.tallywatch.models.adaptive;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How far one signal normally goes, on each side of zero, judged by its own past extremes and not
 * by an assumed distribution.
 *
 * <p>The measure is the record, which fades towards an ordinary block's extreme. That keeps a spiky
 * series quiet, but one incident would hide the next. So a yardstick may also extend the bulk of
 * its extremes into a tail, and uses that where it falls short of the record: in a series that is
 * usually tame, the record was an incident.
 */
final class Yardstick {
  private static final double FADE_DAYS = 16;
  private static final double FADE_BLOCKS = 60;

  /** A side reaches at least this share of the other: noise that goes far up may go down too. */
  private static final double OTHER_SIDE = 0.75;

  /** The tail is {@code FACTOR * high * (high / median) ^ POWER}, of the blocks' extremes. */
  private static final double TAIL_FACTOR = 0.55;

  private static final double TAIL_POWER = 2.2;

  /**
   * Keeps an hourly job, whose extremes are all alike, inside the tail once the margin is added.
   */
  private static final double LEAST_TAIL = 0.85;

  /** The record's weight in a geometric mean with a tail that falls short of it. */
  private static final double RECORD_SAY = 0.2;

  /** With no quantiles to go by, a record fades to this many times the blocks' mean extreme. */
  private static final double MEAN_FLOOR = 3.5;

  /** Where most blocks are flat, a record fades as if they reached this share of it. */
  private static final double LEAST_FLOOR = 0.02;

  private final double high;
  private final double fade;
  private final Side below;
  private final Side above;
  private double blocks;

  Yardstick(Pace pace, boolean withTail) {
    fade = 1 - pace.block() * pace.rate(FADE_DAYS * Pace.DAY, FADE_BLOCKS * pace.block());
    // The longer a block, the more of them hold an incident, which the bulk must leave out.
    high = pace.block() * pace.step() > 2 * Pace.HOUR ? 0.8 : 0.9;
    below = new Side(withTail);
    above = new Side(withTail);
  }

  /** How far the signal normally goes on the side of {@code signal}. */
  double reach(double signal) {
    return signal < 0
        ? Math.max(below.reach, OTHER_SIDE * above.reach)
        : Math.max(above.reach, OTHER_SIDE * below.reach);
  }

  /** A quantile of the blocks' extremes on the side of {@code signal}; 0 without a tail. */
  double quantile(double signal, double share) {
    Extremes extremes = (signal < 0 ? below : above).extremes;
    return extremes == null ? 0 : extremes.quantile(share);
  }

  void learn(double signal) {
    below.open = Math.max(below.open, -signal);
    above.open = Math.max(above.open, signal);
  }

  /** Scales down what was learned, as from the next block. */
  void shrink(double factor) {
    below.shrink(factor);
    above.shrink(factor);
  }

  /** Forgets the older half of the blocks so far, as from the next block. */
  void forgetOlderHalf() {
    below.forgetOlderHalf();
    above.forgetOlderHalf();
  }

  /** Only now does what was learned count, so an anomaly cannot raise its own bar. */
  void closeBlock() {
    blocks++;
    below.close();
    above.close();
  }

  void exchange(State state) throws IOException {
    blocks = state.of(blocks);
    below.exchange(state);
    above.exchange(state);
  }

  private final class Side {
    final @Nullable Extremes extremes;
    double open;
    double mean;
    double record;
    double reach;

    Side(boolean withTail) {
      extremes = withTail ? new Extremes() : null;
    }

    void close() {
      if (extremes == null) {
        mean += (open - mean) / Math.min(blocks, Extremes.BLOCKS);
        fadeTo(Math.min(record, MEAN_FLOOR * mean));
        reach = record;
      } else {
        extremes.add(open);
        double bulk = extremes.quantile(high);
        double median = extremes.quantile(0.5);
        fadeTo(bulk);
        double tail =
            median > 0
                ? bulk * Math.max(LEAST_TAIL, TAIL_FACTOR * Math.pow(bulk / median, TAIL_POWER))
                : record;
        reach = tail < record ? tail * Math.pow(record / tail, RECORD_SAY) : record;
      }
      open = 0;
    }

    void shrink(double factor) {
      record *= factor;
      mean *= factor;
    }

    void forgetOlderHalf() {
      if (extremes != null) {
        extremes.halve();
        record = Math.min(record, extremes.quantile(1));
      }
    }

    private void fadeTo(double ordinary) {
      double floor = Math.max(ordinary, LEAST_FLOOR * record);
      record =
          Math.max(
              open, record > floor && floor > 0 ? floor * Math.pow(record / floor, fade) : floor);
    }

    void exchange(State state) throws IOException {
      if (extremes != null) {
        extremes.exchange(state);
      }
      open = state.of(open);
      mean = state.of(mean);
      record = state.of(record);
      reach = state.of(reach);
    }
  }
}
