package io.tallywatch.models.zscore;

import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A weighted mean and deviation, updated from differences so that a large offset costs nothing. */
final class ZScoreDetector implements Detector {
  /** Between these, a number can be squared without overflow or loss of digits. */
  private static final double SMALL = 1e-140;

  private static final double LARGE = 1e140;

  private final ZScoreModel model;
  private double weight;
  private double mean;

  /** Uncorrected. Kept in place of the variance, which would overflow from 1e154 on. */
  private double deviation;

  /** 1 − Σw² / (Σw)², the share of the true variance that a weighted sample shows. */
  private double bias;

  ZScoreDetector(ZScoreModel model) {
    this.model = model;
  }

  @Override
  public void learn(long time, double value) {
    if (weight == 0) {
      weight = 1;
      mean = value;
      return;
    }
    double past = weight * model.online().decay();
    weight = past + 1;
    double gain = 1 / weight;
    double keep = past * gain;
    bias = keep * (keep * bias + 2 * gain);

    double error = value - mean;
    double size = deviation + Math.abs(error);
    if (size > SMALL && size < LARGE) {
      mean += gain * error;
      deviation = Math.sqrt(keep * (deviation * deviation + gain * error * error));
    } else if (size < Double.MIN_NORMAL) {
      // A series that rests at 0 would otherwise decay into subnormals, which are slow, and stay.
      mean = value;
      deviation = 0;
    } else {
      learnExtreme(value, gain, keep);
    }
  }

  /** The same update with no squares, and in halves because even a difference can overflow. */
  private void learnExtreme(double value, double gain, double keep) {
    double halfError = value / 2 - mean / 2;
    mean = gain > keep ? value - 2 * keep * halfError : mean + 2 * gain * halfError;
    double half = Math.sqrt(keep) * Math.hypot(deviation / 2, Math.sqrt(gain) * halfError);
    deviation = Math.min(2 * half, Double.MAX_VALUE);
  }

  @Override
  public void fit() {
    weight *= model.online().historyStrength();
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    if (weight > 0) {
      double sigma = bias > 0 ? deviation / Math.sqrt(bias) : 0;
      Bands.around(mean, model.threshold() * sigma, estimate);
    }
    learn(time, value);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeDouble(weight);
    out.writeDouble(mean);
    out.writeDouble(deviation);
    out.writeDouble(bias);
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    weight = in.readDouble();
    mean = in.readDouble();
    deviation = in.readDouble();
    bias = in.readDouble();
  }
}
