package io.tallywatch.models.forest;

import io.tallywatch.models.internal.Linear;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Grows one forest by the method of Liu, Ting and Zhou (2008), with scikit-learn's choices. */
final class Grower {
  private static final double EULER_GAMMA = 0.5772156649015329;

  private final ForestSettings settings;
  private final double[][] columns;
  private final SplittableRandom random;
  private final Forest forest = new Forest();

  /** All row numbers and all feature numbers, with the present tree's first. */
  private final int[] rows;

  private final int[] features;
  private final int featureCount;
  private final int draws;
  private final int maxDepth;
  private final boolean[] drawn;

  Grower(ForestSettings settings, double[][] columns, int size) {
    this.settings = settings;
    this.columns = columns;
    random = new SplittableRandom(settings.seed());
    rows = IntStream.range(0, size).toArray();
    features = IntStream.range(0, columns.length).toArray();
    featureCount = settings.features().of(columns.length);
    draws = settings.draws(size);
    maxDepth = Integer.SIZE - Integer.numberOfLeadingZeros(draws - 1);
    drawn = new boolean[size];
  }

  Forest grow() {
    for (int tree = 0; tree < settings.trees(); tree++) {
      for (int i = 0; i < featureCount; i++) {
        swap(features, i, random.nextInt(i, features.length));
      }
      int root = forest.size();
      split(0, drawRows(), 0);
      forest.endTree(root);
    }
    forest.trim();
    return forest;
  }

  /** The value that a feature has in every row that was drawn, or NaN if they differ. */
  double onlyValue(int feature) {
    double only = columns[feature][rows[0]];
    for (int row = 0; row < drawn.length; row++) {
      if (drawn[row] && columns[feature][row] != only) {
        return Double.NaN;
      }
    }
    return only;
  }

  /** Returns how many rows the tree has; one that is drawn twice counts once. */
  private int drawRows() {
    int count = 0;
    for (int i = 0; i < draws; i++) {
      int at = random.nextInt(settings.bootstrap() ? 0 : count, rows.length);
      if (at >= count) {
        drawn[rows[at]] = true;
        swap(rows, count++, at);
      }
    }
    return count;
  }

  private void split(int from, int to, int depth) {
    for (int tried = 0; tried < featureCount && depth < maxDepth && to - from > 1; tried++) {
      swap(features, tried, random.nextInt(tried, featureCount));
      int feature = features[tried];
      double position = drawCut(columns[feature], from, to);
      if (!Double.isNaN(position)) {
        int middle = partition(columns[feature], position, from, to);
        int cut = forest.addCut(feature, position);
        split(from, middle, depth + 1);
        forest.beginRight(cut);
        split(middle, to, depth + 1);
        return;
      }
    }
    forest.addLeaf(draws == 1 ? 1 : (depth + averagePath(to - from)) / averagePath(draws));
  }

  /** A position with some of the rows on each side, or NaN if they are all equal. */
  private double drawCut(double[] column, int from, int to) {
    double low = column[rows[from]];
    double high = low;
    for (int i = from + 1; i < to; i++) {
      low = Math.min(low, column[rows[i]]);
      high = Math.max(high, column[rows[i]]);
    }
    if (low == high) {
      return Double.NaN;
    }
    double position = Linear.between(low, high, random.nextDouble());
    return position < high ? position : low;
  }

  private int partition(double[] column, double position, int from, int to) {
    int middle = from;
    for (int i = from; i < to; i++) {
      if (column[rows[i]] <= position) {
        swap(rows, middle++, i);
      }
    }
    return middle;
  }

  /** How many more cuts it would take, on average, to isolate one of {@code count} rows. */
  private static double averagePath(int count) {
    return count <= 2
        ? count - 1
        : 2 * (Math.log(count - 1) + EULER_GAMMA) - 2.0 * (count - 1) / count;
  }

  private static void swap(int[] items, int first, int second) {
    int item = items[first];
    items[first] = items[second];
    items[second] = item;
  }
}
