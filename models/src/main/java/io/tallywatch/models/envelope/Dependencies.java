package io.tallywatch.models.envelope;

import io.tallywatch.models.internal.Vectors;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * What the channels' errors say of each other: a streaming probabilistic PCA. Their covariance is
 * taken as a few directions plus even noise, and refined by a step of power iteration per block.
 */
final class Dependencies {
  private static final int BLOCK = 32;
  private static final int BLOCKS_TO_SETTLE = 4;
  private static final int BLOCKS_REMEMBERED = 64;

  /** Errors are in deviations. They are learned up to the first size, and used up to the second. */
  private static final double LEARNED = 4;

  private static final double LARGEST = 1e6;

  /** No channel is taken to follow from the others more closely than 1% of its deviation. */
  private static final double MIN_VARIANCE = 1e-4;

  private static final double DEVIATION_PER_MEAN_DISTANCE = Math.sqrt(Math.PI / 2);
  private static final int IMPUTING_SWEEPS = 8;

  private final double minGain;
  private final double[][] directions;
  private final double[] variances;
  private final double[] deviations;
  private double noise = 1;
  private int blocks;

  // Sums over the block in progress.
  private final double[][] products;
  private final double[] misses;
  private final double[] missCounts;
  private double leftover;
  private int points;

  // These describe the point in hand.
  private final double[] filled;
  private final double[] projections;
  private final double[] expected;

  /** The inverse covariance, times the noise, is the identity less this much of each direction. */
  private final double[] shrinkage;

  Dependencies(int channels, int wantedRank, double decay, int seed) {
    int rank = Math.min(wantedRank, Math.max(0, channels - 1));
    minGain = Math.max(1.0 / BLOCKS_REMEMBERED, 1 - Math.pow(decay, BLOCK));
    directions = new double[rank][channels];
    products = new double[rank][channels];
    variances = new double[rank];
    projections = new double[rank];
    shrinkage = new double[rank];
    deviations = new double[channels];
    misses = new double[channels];
    missCounts = new double[channels];
    filled = new double[channels];
    expected = new double[channels];
    Random random = new Random(seed);
    for (int k = 0; k < rank; k++) {
      Arrays.setAll(directions[k], i -> random.nextGaussian());
      orthonormalise(k);
    }
    Arrays.fill(variances, 1);
    Arrays.fill(deviations, 1);
  }

  boolean isReady() {
    return blocks >= BLOCKS_TO_SETTLE;
  }

  /** Works out each channel's {@link #expected} error; NaN marks one that is not known. */
  void explain(double[] errors) {
    if (directions.length == 0) {
      return;
    }
    for (int i = 0; i < errors.length; i++) {
      filled[i] = Double.isNaN(errors[i]) ? 0 : Math.max(-LARGEST, Math.min(LARGEST, errors[i]));
    }
    for (int k = 0; k < directions.length; k++) {
      projections[k] = Vectors.dot(directions[k], filled);
      shrinkage[k] = 1 - noise / variances[k];
    }
    for (int sweep = 0; sweep < IMPUTING_SWEEPS; sweep++) {
      for (int i = 0; i < errors.length; i++) {
        if (Double.isNaN(errors[i])) {
          impute(i);
        }
      }
    }
    for (int i = 0; i < errors.length; i++) {
      expected[i] = givenOthers(i);
    }
  }

  double expected(int channel) {
    return expected[channel];
  }

  /** How far the channel's error usually is from what the others predict. */
  double deviation(int channel) {
    return Math.max(deviations[channel], Math.sqrt(MIN_VARIANCE));
  }

  /** Learns the errors that were last explained. */
  void learn(double[] errors) {
    if (directions.length == 0) {
      return;
    }
    double largest = LEARNED;
    int known = 0;
    for (int i = 0; i < errors.length; i++) {
      if (!Double.isNaN(errors[i])) {
        known++;
        largest = Math.max(largest, Math.abs(filled[i]));
      }
    }
    if (known < 2) {
      return;
    }
    for (int i = 0; i < errors.length; i++) {
      if (!Double.isNaN(errors[i])) {
        misses[i] += Math.min(Math.abs(filled[i] - expected[i]), LEARNED * deviation(i));
        missCounts[i]++;
      }
    }
    // Shrinking the whole point, not clipping each channel, keeps its direction.
    double weight = (LEARNED / largest) * (LEARNED / largest);
    for (int k = 0; k < directions.length; k++) {
      Vectors.addScaled(products[k], weight * projections[k], filled);
    }
    leftover += weight * (Vectors.dot(filled, filled) - Vectors.dot(projections, projections));
    if (++points == BLOCK) {
      endBlock();
    }
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(blocks);
    out.writeInt(points);
    out.writeDouble(noise);
    out.writeDouble(leftover);
    for (double[] values : stored()) {
      Vectors.save(values, out);
    }
  }

  void restore(DataInput in) throws IOException {
    blocks = in.readInt();
    points = in.readInt();
    noise = in.readDouble();
    leftover = in.readDouble();
    for (double[] values : stored()) {
      Vectors.restore(values, in);
    }
  }

  private List<double[]> stored() {
    return Stream.of(
            new double[][] {variances, deviations, misses, missCounts}, directions, products)
        .flatMap(Arrays::stream)
        .toList();
  }

  private double givenOthers(int channel) {
    double surprise = filled[channel];
    double precision = 1;
    for (int k = 0; k < directions.length; k++) {
      double loading = directions[k][channel];
      surprise -= shrinkage[k] * loading * projections[k];
      precision -= shrinkage[k] * loading * loading;
    }
    return filled[channel] - surprise / precision;
  }

  private void impute(int channel) {
    double change = givenOthers(channel) - filled[channel];
    filled[channel] += change;
    for (int k = 0; k < directions.length; k++) {
      projections[k] += change * directions[k][channel];
    }
  }

  private void endBlock() {
    blocks = Math.min(blocks + 1, 3 * BLOCKS_REMEMBERED);
    // Early blocks were seen through poor directions, so they fade faster than in a mean.
    double gain = Math.max(minGain, 3.0 / (blocks + 2));
    for (int k = 0; k < directions.length; k++) {
      // The floor keeps the directions apart when the channels have fewer than that between them.
      Vectors.scale(directions[k], (1 - gain) * variances[k] + gain * MIN_VARIANCE);
      Vectors.addScaled(directions[k], gain / BLOCK, products[k]);
      variances[k] = Math.max(MIN_VARIANCE, orthonormalise(k));
      Arrays.fill(products[k], 0);
    }
    double rest = leftover / BLOCK / (filled.length - directions.length);
    noise = Math.max(MIN_VARIANCE, noise + gain * (rest - noise));
    for (int i = 0; i < deviations.length; i++) {
      double seen = DEVIATION_PER_MEAN_DISTANCE * misses[i] - missCounts[i] * deviations[i];
      deviations[i] += gain * seen / BLOCK;
    }
    Arrays.fill(misses, 0);
    Arrays.fill(missCounts, 0);
    leftover = 0;
    points = 0;
  }

  /** Makes a direction a unit at right angles to the earlier ones; returns the length it had. */
  private double orthonormalise(int k) {
    double[] direction = directions[k];
    for (int j = 0; j < k; j++) {
      Vectors.addScaled(direction, -Vectors.dot(direction, directions[j]), directions[j]);
    }
    double length = Math.sqrt(Vectors.dot(direction, direction));
    Vectors.scale(direction, 1 / length);
    return length;
  }
}
