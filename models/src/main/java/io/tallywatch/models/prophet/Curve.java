package io.tallywatch.models.prophet;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Arrays;

/** What a fit found, and its value at any time. Not thread-safe. */
final class Curve {
  private static final int TREND = 0;
  private static final int ADDITIVE_TERMS = 1;
  private static final int MULTIPLICATIVE_TERMS = 2;
  private static final int FIRST_SEASON = 3;

  private final ProphetModel model;
  private final boolean[] on;
  private final Timeline timeline;
  private final Features features;
  private final double[] coefficients;
  private final double scale;
  private final double drift;

  /** One for the present and one per horizon, so that each stays on its own day. */
  private final CivilClock[] clocks;

  private double noiseVariance;

  // The results of the last evaluation, in units of the scale.
  private double trend;
  private double trendVariance;
  private double added;
  private double share;

  private Curve(
      ProphetModel model,
      ZoneId zone,
      boolean[] on,
      Timeline timeline,
      Features features,
      double[] coefficients,
      double scale) {
    this.model = model;
    this.on = on;
    this.timeline = timeline;
    this.features = features;
    this.coefficients = coefficients;
    this.scale = scale;
    drift = timeline.drift(coefficients);
    clocks = new CivilClock[1 + model.horizons().millis().size()];
    Arrays.setAll(clocks, i -> new CivilClock(zone, model.holidays()));
  }

  /** Uses up {@code raw}, which must hold a point. */
  static Curve fit(ProphetModel model, ZoneId zone, History raw) {
    double scale = raw.normalize();
    Compression compression = model.compression();
    History history = compression == null ? raw : raw.compressed(compression);
    boolean[] on = new boolean[model.seasons().size()];
    long gap = history.shortestGap();
    for (int s = 0; s < on.length; s++) {
      on[s] = model.seasons().get(s).isOn(raw.span(), gap);
    }
    Timeline timeline = Timeline.over(history, model.trend());
    Features features = new Features(model, on);
    CivilClock clock = new CivilClock(zone, model.holidays());
    features.centre(history, clock);
    double[] coefficients =
        new Posterior(history, timeline, features, clock, model.trend().priorScale()).mode();
    Curve curve = new Curve(model, zone, on, timeline, features, coefficients, scale);
    curve.measureNoise(compression != null && compression.adjustBoundaries() ? raw : history);
    return curve;
  }

  private void measureNoise(History history) {
    double sum = 0;
    for (int i = 0; i < history.size(); i++) {
      evaluate(history.time(i), clocks[0]);
      double error = history.value(i) - expected();
      sum += error * error;
    }
    noiseVariance = Posterior.variance(sum, history.size());
  }

  void describe(long time, Estimate estimate) {
    for (int h = 0; h < model.horizons().millis().size(); h++) {
      evaluate(time + model.horizons().millis().get(h), clocks[1 + h]);
      double yhat = unscaled(expected());
      double reach = reach();
      estimate.setForecast(h, yhat, Bands.finite(yhat - reach), Bands.finite(yhat + reach));
    }
    double[] row = evaluate(time, clocks[0]);
    Bands.around(unscaled(expected()), reach(), estimate);
    describeParts(row, estimate);
  }

  private void describeParts(double[] row, Estimate estimate) {
    setPart(estimate, TREND, unscaled(trend), model.deviations() * Math.sqrt(trendVariance));
    setPart(estimate, ADDITIVE_TERMS, unscaled(added), 0);
    setPart(estimate, MULTIPLICATIVE_TERMS, share, 0);
    int part = FIRST_SEASON;
    for (int s = 0; s < on.length; s++, part++) {
      if (on[s]) {
        setPart(estimate, part, effect(row, features.start(s), features.start(s + 1)), 0);
      }
    }
    if (model.holidays().calendar() != null) {
      int first = features.start(on.length);
      for (int j = first; j < row.length; j++) {
        setPart(estimate, part++, effect(row, j, j + 1), 0);
      }
      setPart(estimate, part, effect(row, first, row.length), 0);
    }
  }

  private void setPart(Estimate estimate, int part, double value, double reach) {
    estimate.setExtra(3 * part, value);
    estimate.setExtra(3 * part + 1, Bands.finite(value - reach * scale));
    estimate.setExtra(3 * part + 2, Bands.finite(value + reach * scale));
  }

  /** In the series' unit if the columns are additive, else as a share of the trend. */
  private double effect(double[] row, int from, int to) {
    double sum = 0;
    for (int j = from; j < to; j++) {
      sum += row[j] * coefficients[timeline.firstFeature() + j];
    }
    return from < to && features.multiplicative[from] ? sum : unscaled(sum);
  }

  private double[] evaluate(long time, CivilClock clock) {
    double position = timeline.position(time);
    double ahead = Math.max(0, position - 1);
    trend = timeline.trend(coefficients, position);
    trendVariance = drift * ahead * ahead * ahead;
    added = 0;
    share = 0;
    double[] row = features.at(time, clock);
    int first = timeline.firstFeature();
    for (int j = 0; j < row.length; j++) {
      if (features.multiplicative[j]) {
        share += row[j] * coefficients[first + j];
      } else {
        added += row[j] * coefficients[first + j];
      }
    }
    return row;
  }

  private double expected() {
    return trend * (1 + share) + added;
  }

  private double reach() {
    double variance = noiseVariance + trendVariance * (1 + share) * (1 + share);
    return model.deviations() * Math.sqrt(variance) * scale;
  }

  private double unscaled(double value) {
    return Bands.finite(value * scale);
  }

  void save(DataOutput out) throws IOException {
    for (boolean season : on) {
      out.writeBoolean(season);
    }
    out.writeLong(timeline.start);
    out.writeDouble(timeline.perMilli);
    out.writeInt(timeline.changepoints.length);
    out.writeInt(features.width());
    write(out, timeline.changepoints);
    write(out, features.centres);
    write(out, coefficients);
    out.writeDouble(scale);
    out.writeDouble(noiseVariance);
  }

  static Curve restore(ProphetModel model, ZoneId zone, DataInput in) throws IOException {
    boolean[] on = new boolean[model.seasons().size()];
    for (int s = 0; s < on.length; s++) {
      on[s] = in.readBoolean();
    }
    Features features = new Features(model, on);
    long start = in.readLong();
    double perMilli = in.readDouble();
    int count = in.readInt();
    if (count < 0 || count > model.trend().changepoints() || in.readInt() != features.width()) {
      throw new IOException("the stored fit has other changepoints, seasons or holidays");
    }
    Timeline timeline = new Timeline(start, perMilli, read(in, new double[count]));
    read(in, features.centres);
    double[] coefficients = read(in, new double[timeline.firstFeature() + features.width()]);
    Curve curve = new Curve(model, zone, on, timeline, features, coefficients, in.readDouble());
    curve.noiseVariance = in.readDouble();
    return curve;
  }

  private static void write(DataOutput out, double[] values) throws IOException {
    for (double value : values) {
      out.writeDouble(value);
    }
  }

  private static double[] read(DataInput in, double[] values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readDouble();
    }
    return values;
  }
}
