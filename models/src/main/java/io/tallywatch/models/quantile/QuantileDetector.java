package io.tallywatch.models.quantile;

import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.internal.Digest;
import io.tallywatch.models.internal.Linear;
import io.tallywatch.models.internal.calendar.ZoneOffsets;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** One digest of all points, and one for each bucket of the season that has had a point. */
final class QuantileDetector implements Detector {
  private static final int NO_BUCKET = -1;

  /** One for each quarter: with fewer, a bucket says where its values lie but not how they vary. */
  private static final int ENOUGH_POINTS = 4;

  private final QuantileModel model;
  private final ZoneOffsets offsets;
  private final Digest global;
  private final @Nullable Digest[] buckets;

  /** The count of points when each bucket last had one, so that it can age all at once. */
  private final long[] agedAt;

  /** The points that each bucket has had, up to {@link #ENOUGH_POINTS}. */
  private final byte[] counts;

  private long points;

  /** The last point before and after the transform, whose round trip alone would be inexact. */
  private double lastValue;

  private double lastTransformed;

  QuantileDetector(QuantileModel model, ZoneId zone) {
    this.model = model;
    offsets = new ZoneOffsets(zone);
    global = new Digest(model.compression());
    buckets = new Digest[model.season().buckets()];
    agedAt = new long[buckets.length];
    counts = new byte[buckets.length];
  }

  @Override
  public void learn(long time, double value) {
    add(bucketAt(time), value);
  }

  @Override
  public void fit() {
    global.reweigh(model.online().historyStrength());
    for (Digest bucket : buckets) {
      if (bucket != null) {
        bucket.reweigh(model.online().historyStrength());
      }
    }
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    int at = bucketAt(time);
    if (points > 0) {
      Digest bucket = at == NO_BUCKET ? null : buckets[at];
      double middle = quantile(bucket, model.middle());
      double shift = 0;
      if (bucket != null && counts[at] < ENOUGH_POINTS) {
        shift = middle - global.quantile(model.middle());
        bucket = null;
      }
      double margin = 0;
      if (model.iqrThreshold() > 0) {
        margin = model.iqrThreshold() * (quantile(bucket, 0.75) - quantile(bucket, 0.25));
      }
      // Clamped, since an infinite shift less an infinite margin would be NaN.
      shift = Bands.finite(shift);
      double yhat = mapBack(middle);
      double lower = mapBack(quantile(bucket, model.lower()) - margin + shift);
      double upper = mapBack(quantile(bucket, model.upper()) + margin + shift);
      estimate.setBand(yhat, Math.min(lower, yhat), Math.max(upper, yhat));
    }
    add(at, value);
  }

  private int bucketAt(long time) {
    return buckets.length == 0 ? NO_BUCKET : model.season().bucketAt(time + offsets.at(time));
  }

  private void add(int at, double value) {
    double decay = model.online().decay();
    lastValue = value;
    lastTransformed = model.transform() ? Math.copySign(Math.log1p(Math.abs(value)), value) : value;
    points++;
    global.reweigh(decay);
    global.add(lastTransformed);
    if (at == NO_BUCKET) {
      return;
    }
    Digest bucket = buckets[at];
    if (bucket == null) {
      bucket = new Digest(model.compression());
      buckets[at] = bucket;
    } else if (decay < 1) {
      long age = points - agedAt[at];
      bucket.reweigh(age == 1 ? decay : Math.pow(decay, (double) age));
    }
    agedAt[at] = points;
    counts[at] = (byte) Math.min(counts[at] + 1, ENOUGH_POINTS);
    bucket.add(lastTransformed);
  }

  private double quantile(@Nullable Digest bucket, double q) {
    if (bucket == null) {
      return global.quantile(q);
    }
    double own = bucket.quantile(q);
    if (model.smoothing() == 0) {
      return own;
    }
    double all = global.quantile(q);
    return own <= all
        ? Linear.between(own, all, model.smoothing())
        : Linear.between(all, own, 1 - model.smoothing());
  }

  private double mapBack(double estimate) {
    if (estimate == lastTransformed) {
      return lastValue;
    }
    double size = model.transform() ? Math.expm1(Math.abs(estimate)) : Math.abs(estimate);
    return Math.copySign(Math.min(size, Double.MAX_VALUE), estimate);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeLong(points);
    out.writeDouble(lastValue);
    out.writeDouble(lastTransformed);
    global.save(out);
    for (int i = 0; i < buckets.length; i++) {
      Digest bucket = buckets[i];
      out.writeByte(counts[i]);
      if (bucket != null) {
        out.writeLong(agedAt[i]);
        bucket.save(out);
      }
    }
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    points = in.readLong();
    lastValue = in.readDouble();
    lastTransformed = in.readDouble();
    global.restore(in);
    for (int i = 0; i < buckets.length; i++) {
      counts[i] = in.readByte();
      if (counts[i] > 0) {
        agedAt[i] = in.readLong();
        Digest bucket = new Digest(model.compression());
        bucket.restore(in);
        buckets[i] = bucket;
      }
    }
  }
}
