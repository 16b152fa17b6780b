package io.tallywatch.models.envelope;

import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.internal.Digest;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.commons.math3.special.Erf;

/** One series' expectation, and the band that its past errors put around it. */
final class Envelope implements Detector {
  /** Values are held in this unit, so that no sum or extrapolation of them overflows. */
  private static final double UNIT = 0x1p64;

  private static final int COMPRESSION = 32;

  /** The distance from the first to the last decile of normal noise, in deviations. */
  private static final double DECILE_RANGE = 2.563;

  /** Errors beyond this many deviations are more than noise. */
  private static final double NOISE = 3;

  private final EnvelopeModel model;
  private final double step;

  /** The distance between the model's quantiles in normal noise, in deviations. */
  private final double normalSpread;

  private final Filter filter;
  private final Peaks[] peaks;
  private final Calendar now;
  private final Calendar[] ahead;
  private final Digest errors = new Digest(COMPRESSION);
  private final Streak streak = new Streak();
  private final HourlyNoise noise;
  private final boolean daily;
  private boolean started;
  private long lastTime;

  /** The points to come until the large first errors, one a coefficient, are under a tenth. */
  private int unsettled;

  // These describe the point in hand, and are worked out anew for each.
  private double expected;
  private double doubt;
  private double hourFactor;
  private double deviation;
  private double below;
  private double above;

  Envelope(EnvelopeModel model, Context context) {
    this.model = model;
    long millis = Math.max(1, context.step().toMillis());
    step = (double) millis;
    normalSpread = normalQuantile(model.highQuantile()) - normalQuantile(model.lowQuantile());
    Set<Seasonality> seasonalities = model.seasonalitiesAt(millis);
    List<Term> terms = Term.of(seasonalities, model.holidays(), millis);
    filter = new Filter(terms, model.alpha(), model.decay());
    unsettled = 10 * filter.size();
    peaks = Peaks.of(seasonalities, millis);
    noise = new HourlyNoise(model.decay());
    daily = seasonalities.stream().anyMatch(Seasonality::isDaily);
    now = new Calendar(context.zone(), model.holidays());
    ahead = new Calendar[model.horizons().millis().size()];
    Arrays.setAll(ahead, i -> new Calendar(context.zone(), model.holidays()));
  }

  @Override
  public void learn(long time, double value) {
    advance(time);
    expect();
    absorb(value);
  }

  /** No more of the window will come, so half the usual evidence must do for a shift. */
  @Override
  public void fit() {
    if (2 * streak.length() >= model.changepointWindow()
        && Math.abs(streak.mean()) > NOISE * deviation) {
      expect();
      adoptShift();
    }
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    predict(time, estimate);
    absorb(value);
  }

  /** Fills the bands for the point that {@link #absorb} must get next. */
  void predict(long time, Estimate estimate) {
    advance(time);
    if (!started) {
      expect();
      return;
    }
    placeFences();
    for (int i = 0; i < ahead.length; i++) {
      long horizon = model.horizons().millis().get(i);
      ahead[i].moveTo(time + horizon);
      double yhat = aim(ahead[i], horizon / step);
      double width = filter.doubt() * noise.factor(ahead[i]);
      estimate.setForecast(
          i, outward(yhat), outward(yhat + width * below), outward(yhat + width * above));
    }
    expect();
    setBand(0, 1, estimate);
  }

  /** The error of the prediction in deviations; NaN while the series has shown no noise. */
  double standardError(double value) {
    return deviation > 0 ? (value / UNIT - expected) / (deviation * doubt) : Double.NaN;
  }

  /** Sets the predicted band, moved by {@code offset} deviations and scaled by {@code factor}. */
  void setBand(double offset, double factor, Estimate estimate) {
    double yhat = expected + offset * deviation * doubt;
    double width = factor * doubt * hourFactor;
    estimate.setBand(outward(yhat), outward(yhat + width * below), outward(yhat + width * above));
  }

  void absorb(double value) {
    double error = value / UNIT - expected;
    if (!started) {
      filter.shift(error, 0, 1);
      started = true;
      return;
    }
    unsettled = Math.max(0, unsettled - 1);
    errors.reweigh(model.decay());
    errors.add(error / hourFactor);
    if (daily) {
      noise.learn(now, Math.min(Math.abs(error), NOISE * deviation));
    }
    for (Peaks cycle : peaks) {
      cycle.learn(now.civil(), error, deviation);
    }
    streak.add(error, NOISE * deviation);
    if (streak.length() >= model.changepointWindow()) {
      adoptShift();
    } else if (!mayBePeak(error)) {
      double cap = model.lossReactivity() * deviation * doubt;
      streak.discount(filter.correct(Math.max(-cap, Math.min(cap, error))));
    }
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeBoolean(started);
    out.writeLong(lastTime);
    out.writeInt(unsettled);
    filter.save(out);
    errors.save(out);
    noise.save(out);
    streak.save(out);
    for (Peaks cycle : peaks) {
      cycle.save(out);
    }
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    started = in.readBoolean();
    lastTime = in.readLong();
    unsettled = in.readInt();
    filter.restore(in);
    errors.restore(in);
    noise.restore(in);
    streak.restore(in);
    for (Peaks cycle : peaks) {
      cycle.restore(in);
    }
  }

  private void advance(long time) {
    if (started) {
      filter.advance(Math.max(0, time - lastTime) / step);
    }
    lastTime = time;
    now.moveTo(time);
    hourFactor = noise.factor(now);
    if (!errors.isEmpty()) {
      deviation = hourFactor * (errors.quantile(0.9) - errors.quantile(0.1)) / DECILE_RANGE;
    }
  }

  private void expect() {
    expected = aim(now, 0);
    doubt = filter.doubt();
  }

  private double aim(Calendar calendar, double stepsAhead) {
    double sum = filter.aim(calendar, stepsAhead);
    for (Peaks cycle : peaks) {
      sum += cycle.at(calendar.civil());
    }
    return sum;
  }

  private void placeFences() {
    if (!errors.isEmpty()) {
      double low = errors.quantile(model.lowQuantile());
      double high = errors.quantile(model.highQuantile());
      // With few distinct values both quantiles can fall on the commonest; the deciles see more.
      double least = unsettled > 0 ? 0 : normalSpread * deviation / hourFactor;
      double margin = model.iqrThreshold() * Math.max(high - low, least);
      below = Math.min(0, low - margin);
      above = Math.max(0, high + margin);
    }
  }

  /** Learning a peak twice, in the curve too, would leave a dent that outlasts it. */
  private boolean mayBePeak(double error) {
    return peaks.length > 0
        && Math.abs(error) > Math.max(NOISE, model.lossReactivity()) * deviation * doubt;
  }

  private void adoptShift() {
    double jump = streak.mean();
    double size = jump / deviation;
    filter.shift(jump, size * size, streak.length());
    streak.clear();
    if (Math.abs(size) > NOISE) {
      for (Peaks cycle : peaks) {
        cycle.levelShifted(now.civil(), jump);
      }
    }
  }

  /** Stops at the deciles, past which the deviation tells nothing. */
  private static double normalQuantile(double share) {
    return Math.sqrt(2) * Erf.erfInv(2 * Math.max(0.1, Math.min(0.9, share)) - 1);
  }

  private static double outward(double held) {
    return Bands.finite(held * UNIT);
  }
}
