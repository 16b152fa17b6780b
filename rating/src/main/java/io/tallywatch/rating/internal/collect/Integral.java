package io.tallywatch.rating.internal.collect;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.Duration;

/**
 * One series' exact total. What a sample adds depends on the grid and the samples alone, never on
 * where a period was cut. Times are Unix milliseconds and come in order.
 */
abstract class Integral {
  private static final double LARGEST_EXACT_WHOLE = 0x1p53;

  /** Whether the value can be billed at all. */
  abstract boolean accepts(double value);

  /** Takes a sample from before the period. */
  abstract void recall(long time, double value);

  abstract void add(long time, double value);

  abstract BigDecimal total();

  /** Whether a sample of the period was lower than the one before, where that cannot be. */
  boolean wasReset() {
    return false;
  }

  /** Java 17's own {@code Double.toString} gives a digit too many for some values. */
  static BigDecimal shortestDecimal(double value) {
    return value == (long) value && Math.abs(value) <= LARGEST_EXACT_WHOLE
        ? BigDecimal.valueOf((long) value)
        : new BigDecimal(NumberOutput.toString(value, true));
  }

  /** Each value times the length of the step that ends at it. */
  static final class Gauge extends Integral {
    private static final int PLACES = 9;
    private static final long BILLION = 1_000_000_000L;

    private final long step;
    private final long per;
    private BigDecimal sum = BigDecimal.ZERO;
    private double level;
    private long heldBillionths;

    Gauge(Duration step, Duration per) {
      this.step = step.toSeconds();
      this.per = per.toSeconds();
    }

    @Override
    boolean accepts(double value) {
      return Double.isFinite(value);
    }

    @Override
    void recall(long time, double value) {}

    @Override
    void add(long time, double value) {
      if (value != level) {
        sum = total();
        level = value;
        heldBillionths = 0;
      }
      // A minute is no finite decimal of an hour. Differences of a rounded clock still add up to 1.
      heldBillionths += clock(time / 1000) - clock(time / 1000 - step);
    }

    @Override
    BigDecimal total() {
      return sum.add(shortestDecimal(level).multiply(BigDecimal.valueOf(heldBillionths, PLACES)));
    }

    /** The time in billionths of {@code per}, rounded half up. Overflow cancels in a difference. */
    private long clock(long seconds) {
      return Math.floorDiv(seconds, per) * BILLION
          + (2 * Math.floorMod(seconds, per) * BILLION + per) / (2 * per);
    }
  }

  /** The rises from each sample to the next. */
  static final class Counter extends Integral {
    private final long lookBack;
    private BigDecimal sum = BigDecimal.ZERO;
    private long lastTime = Long.MIN_VALUE;
    private double riseFrom;
    private double last;
    private boolean reset;

    Counter(long lookBack) {
      this.lookBack = lookBack;
    }

    @Override
    boolean accepts(double value) {
      return Double.isFinite(value) && value >= 0;
    }

    @Override
    void recall(long time, double value) {
      riseFrom = value;
      last = value;
      lastTime = time;
    }

    @Override
    void add(long time, double value) {
      // A first value may be a lifetime's total, so it only sets the mark.
      boolean isNew = lastTime < time - lookBack;
      if (isNew || value < last) {
        sum = total();
        riseFrom = isNew ? value : 0;
        reset |= !isNew;
      }
      last = value;
      lastTime = time;
    }

    @Override
    boolean wasReset() {
      return reset;
    }

    @Override
    BigDecimal total() {
      return sum.add(shortestDecimal(last).subtract(shortestDecimal(riseFrom)));
    }
  }
}
