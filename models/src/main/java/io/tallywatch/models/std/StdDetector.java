package io.tallywatch.models.std;

import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Expects the moving average up to the last point, plus what this phase has usually added to it.
 *
 * <p>The average is over each phase's latest value. With no gaps that is the last season; a missing
 * point leaves the one from a season before in its place, so a gap does not tilt the trend.
 */
final class StdDetector implements Detector {
  /** Values are divided by this, so that no sum or difference of a few of them overflows. */
  private static final double HEADROOM = 16;

  /** A spread from fewer residuals is too uncertain to take over the band. */
  private static final int MIN_RESIDUALS = 16;

  private final StdModel model;
  private final int period;
  private final long step;
  private final double decayPerSeason;
  private final Phases latest;
  private final Phases detrended;
  private final double[] weights;

  /** Residuals of points whose phase was not yet known; the season would inflate the others'. */
  private final Spread aroundTrend = new Spread();

  private final Spread aroundSeason = new Spread();
  private long origin;
  private double average;
  private boolean averageIsWhole;

  StdDetector(StdModel model, int period, long step) {
    this.model = model;
    this.period = period;
    this.step = step;
    decayPerSeason = Math.pow(model.decay(), period);
    latest = new Phases(period);
    detrended = new Phases(period);
    weights = new double[period];
  }

  @Override
  public void learn(long time, double value) {
    if (latest.known() == 0) {
      origin = time;
    }
    long slot = slotAt(time);
    add(slot, Math.floorMod(slot, period), value / HEADROOM);
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    if (latest.known() == 0) {
      learn(time, value);
      return;
    }
    long slot = slotAt(time);
    int phase = Math.floorMod(slot, period);
    boolean known = weights[phase] > 0;
    double usual = known ? detrended.get(phase) : 0;
    // Centring takes the average's lag out of the season. It goes to the trend, or a steady climb
    // would sit above its band for ever.
    double lag = known ? detrended.mean() : 0;
    Spread spread = known && aroundSeason.count() >= MIN_RESIDUALS ? aroundSeason : aroundTrend;
    Bands.around(fullSize(average + usual), model.threshold() * fullSize(spread.value()), estimate);
    estimate.setExtra(0, fullSize(average + lag));
    estimate.setExtra(1, fullSize(usual - lag));
    estimate.setExtra(2, fullSize(value / HEADROOM - (average + usual)));
    add(slot, phase, value / HEADROOM);
  }

  private long slotAt(long time) {
    return Math.floorDiv(time - origin + step / 2, step);
  }

  private void add(long slot, int phase, double value) {
    double excess = value - average;
    if (weights[phase] > 0) {
      double usual = detrended.get(phase);
      aroundSeason.add(excess - usual, model.decay());
      weights[phase] = weights[phase] * decayPerSeason + 1;
      detrended.set(phase, usual + (excess - usual) / weights[phase]);
    } else if (latest.known() > 0) {
      aroundTrend.add(excess, model.decay());
      if (averageIsWhole) {
        weights[phase] = 1;
        detrended.set(phase, excess);
      }
    }
    double seasonAgo = latest.get(phase);
    latest.set(phase, value);
    average = latest.mean();
    boolean even = period % 2 == 0;
    if (even && !Double.isNaN(seasonAgo)) {
      // An even period spans one point more, with half a weight at each end.
      average += (seasonAgo - value) / (2.0 * latest.known());
    }
    averageIsWhole = slot >= (even ? period : period - 1);
  }

  private static double fullSize(double value) {
    return Bands.finite(value * HEADROOM);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeLong(origin);
    out.writeDouble(average);
    out.writeBoolean(averageIsWhole);
    aroundTrend.save(out);
    aroundSeason.save(out);
    latest.save(out);
    detrended.save(out);
    for (double weight : weights) {
      out.writeDouble(weight);
    }
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    origin = in.readLong();
    average = in.readDouble();
    averageIsWhole = in.readBoolean();
    aroundTrend.restore(in);
    aroundSeason.restore(in);
    latest.restore(in);
    detrended.restore(in);
    for (int i = 0; i < period; i++) {
      weights[i] = in.readDouble();
    }
  }
}
