package io.tallywatch.models.holtwinters;

import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.internal.calendar.ZoneOffsets;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers a fit window, fits the richest form that it can support, and draws a band around it. */
final class HoltWintersDetector implements Detector {
  /** With fewer, most slots are seen once, and the season would explain their noise away. */
  private static final double MIN_SEASONS = 1.5;

  /** A share of the window's range, so that a perfect fit does not alert on its own rounding. */
  private static final double MIN_DEVIATION = 1e-6;

  private final HoltWintersModel model;
  private final long step;
  private final ZoneOffsets zone;
  private long[] times = new long[0];
  private double[] values = new double[0];
  private int size;

  /** Works on (value − centre) / scale, so that no square overflows or vanishes. */
  private @Nullable Curve curve;

  private double centre;
  private double scale;
  private double deviation;

  HoltWintersDetector(HoltWintersModel model, Context context) {
    this.model = model;
    step = Math.max(1, context.step().toMillis());
    zone = new ZoneOffsets(context.zone());
  }

  @Override
  public void learn(long time, double value) {
    if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size + 64);
      values = Arrays.copyOf(values, times.length);
    }
    times[size] = time;
    values[size++] = value;
  }

  @Override
  public void fit() {
    times = Arrays.copyOf(times, size);
    values = Arrays.copyOf(values, size);
    if (!fitAs(model.form())) {
      report("mul runs as add: it needs values above 0 and a stable fit");
      fitAs(model.form().additive());
    }
    times = new long[0];
    values = new double[0];
    size = 0;
  }

  /** Tells whether the form can describe these values; an additive one always can. */
  private boolean fitAs(Form wanted) {
    double low = Arrays.stream(values).min().orElseThrow();
    double high = Arrays.stream(values).max().orElseThrow();
    if (wanted.multiplies() && (low <= 0 || low == high)) {
      // Both forms say the same of a constant, and the additive one says it without rounding.
      return low == high && fitAs(wanted.additive());
    }
    double halfRange = Math.max(high / 2 - low / 2, Double.MIN_NORMAL);
    centre = wanted.multiplies() ? 0 : low == high ? low : low / 2 + high / 2;
    scale = wanted.multiplies() ? high : halfRange;
    double[] scaled = Arrays.stream(values).map(value -> (value - centre) / scale).toArray();

    Bins bins = resample(scaled, wanted);
    Form form = supported(wanted, bins);
    LeastSquares fit = new LeastSquares(bins, form, model.estimated());
    Curve fitted = new Curve(bins, form, fit.rates().damping(), fit.best());

    // The points, not the bins, since it is points that will be judged.
    double squares = 0;
    for (int i = 0; i < size; i++) {
      double error = scaled[i] - fitted.at(times[i], zone.at(times[i]));
      squares += error * error;
    }
    deviation = Math.sqrt(squares / Math.max(1, size - bins.period));
    deviation = Math.max(deviation, MIN_DEVIATION * (halfRange / scale));
    curve = fitted;
    return Double.isFinite(deviation);
  }

  private Form supported(Form wanted, Bins bins) {
    Form form = wanted;
    if (form.season() != Term.NONE && bins.period == 1) {
      report("seasonality is off: fit_window needs 1.5 seasons of 2 steps or more");
      form = form.withoutSeason();
    }
    if (form.trend() != Term.NONE && bins.size() < FirstGuess.LEVEL_BINS) {
      report("trend is off: fit_window needs 10 steps of data");
      form = form.withoutTrend();
    }
    return form;
  }

  private void report(String shortfall) {
    model.shortfalls().report("holtwinters: on at least one series, " + shortfall);
  }

  private Bins resample(double[] scaled, Form form) {
    long spacing = medianSpacing();
    double width = model.frequency() > 0 ? model.frequency() : spacing;
    long period = model.periods() > 0 ? model.periods() : Math.round(model.season() / width);
    if (form.season() != Term.NONE && period > 1 && size >= MIN_SEASONS * period) {
      // A whole number of bins must make up the season, or it would drift.
      double even = model.periods() > 0 ? width : model.season() / (double) period;
      Bins bins = new Bins(times, scaled, spacing, even, (int) period, zone);
      if (bins.size() >= MIN_SEASONS * period) {
        return bins;
      }
    }
    return new Bins(times, scaled, spacing, width, 1, zone);
  }

  private long medianSpacing() {
    long[] gaps =
        IntStream.range(1, size)
            .mapToLong(i -> times[i] - times[i - 1])
            .filter(gap -> gap > 0)
            .sorted()
            .toArray();
    return gaps.length == 0 ? step : gaps[gaps.length / 2];
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    if (curve != null) {
      double yhat = centre + scale * curve.at(time, zone.at(time));
      // Only a multiplied trend that has left the range of numbers gives NaN.
      yhat = Double.isNaN(yhat) ? centre : yhat;
      yhat = Bands.finite(yhat);
      Bands.around(yhat, model.threshold() * deviation * scale, estimate);
    }
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeDouble(centre);
    out.writeDouble(scale);
    out.writeDouble(deviation);
    out.writeBoolean(curve != null);
    if (curve != null) {
      curve.save(out);
    }
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    centre = in.readDouble();
    scale = in.readDouble();
    deviation = in.readDouble();
    curve = in.readBoolean() ? new Curve(in) : null;
  }
}
