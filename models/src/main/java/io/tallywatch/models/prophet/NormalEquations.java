package io.tallywatch.models.prophet;

import java.util.Arrays;

/**
 * The squared error of a fit window as a quadratic around some coefficients. It is exact when all
 * effects are additive. It sums residuals, not values, so that small noise keeps its digits.
 */
final class NormalEquations {
  /** The products of all derivatives, with the residual as one more: row i has entries 0 to i. */
  private final double[][] products;

  private final double[] origin;

  NormalEquations(
      History history, Timeline timeline, Features features, CivilClock clock, double[] origin) {
    this.origin = origin;
    products = triangle(origin.length + 1);
    int width = features.width();
    int first = timeline.firstFeature();
    double[] changepoints = timeline.changepoints;
    // Between two changepoints the trend is a line, so two columns stand for all of its own.
    double[] point = new double[2 + width + 1];
    double[][] segment = triangle(point.length);
    double level = origin[0];
    double slope = origin[1];
    int passed = 0;
    for (int i = 0; i < history.size(); i++) {
      double position = timeline.position(history.time(i));
      while (passed < changepoints.length && changepoints[passed] < position) {
        spread(segment, changepoints, passed);
        double change = origin[Timeline.FIRST_CHANGE + passed];
        slope += change;
        level -= change * changepoints[passed++];
      }
      double trend = level + slope * position;
      double[] row = features.at(history.time(i), clock);
      double factor = 1;
      double added = 0;
      for (int j = 0; j < width; j++) {
        if (features.multiplicative[j]) {
          factor += row[j] * origin[first + j];
          point[2 + j] = row[j] * trend;
        } else {
          added += row[j] * origin[first + j];
          point[2 + j] = row[j];
        }
      }
      point[0] = factor;
      point[1] = factor * position;
      point[2 + width] = history.value(i) - trend * factor - added;
      accumulate(segment, point);
    }
    spread(segment, changepoints, passed);
  }

  static double[][] triangle(int size) {
    double[][] rows = new double[size][];
    Arrays.setAll(rows, i -> new double[i + 1]);
    return rows;
  }

  private static void accumulate(double[][] sums, double[] point) {
    for (int i = 0; i < point.length; i++) {
      double weight = point[i];
      if (weight != 0) {
        double[] row = sums[i];
        for (int j = 0; j < row.length; j++) {
          row[j] += weight * point[j];
        }
      }
    }
  }

  /** Moves a segment's sums to the columns of every trend coefficient that acts on it. */
  private void spread(double[][] segment, double[] changepoints, int passed) {
    int acting = Timeline.FIRST_CHANGE + passed;
    for (int i = 0; i < acting; i++) {
      double withOne = along(i, changepoints, segment[0][0], segment[1][0]);
      double withPosition = along(i, changepoints, segment[1][0], segment[1][1]);
      for (int j = 0; j <= i; j++) {
        products[i][j] += along(j, changepoints, withOne, withPosition);
      }
    }
    for (int i = 2; i < segment.length; i++) {
      double[] row = products[changepoints.length + i];
      for (int j = 0; j < acting; j++) {
        row[j] += along(j, changepoints, segment[i][0], segment[i][1]);
      }
      for (int j = 2; j <= i; j++) {
        row[changepoints.length + j] += segment[i][j];
      }
    }
    for (double[] row : segment) {
      Arrays.fill(row, 0);
    }
  }

  /** A sum of products with a trend column, from those with 1 and with the position. */
  private static double along(int column, double[] changepoints, double one, double position) {
    return switch (column) {
      case 0 -> one;
      case 1 -> position;
      default -> position - changepoints[column - Timeline.FIRST_CHANGE] * one;
    };
  }

  double curvature(int i, int j) {
    return i >= j ? products[i][j] : products[j][i];
  }

  /** The derivative of half the squared error by coefficient {@code i}. */
  double gradient(int i, double[] coefficients) {
    double sum = -products[origin.length][i];
    for (int j = 0; j < origin.length; j++) {
      sum += curvature(i, j) * (coefficients[j] - origin[j]);
    }
    return sum;
  }

  double squaredError(double[] coefficients) {
    double[] residual = products[origin.length];
    double atOrigin = residual[origin.length];
    double sum = atOrigin;
    for (int i = 0; i < origin.length; i++) {
      sum += (coefficients[i] - origin[i]) * (gradient(i, coefficients) - residual[i]);
    }
    // Below this share the difference is rounding; the next pass over the data sees further.
    return Math.max(sum, 1e-10 * atOrigin);
  }
}
