package io.tallywatch.models;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Weighted order statistics by sorting, of as many values as there are weights. */
public final class Exact {
  private Exact() {}

  public static double quantile(double[] values, double[] weights, double q) {
    int[] order =
        IntStream.range(0, weights.length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> values[i]))
            .mapToInt(i -> i)
            .toArray();
    double rank = q * Arrays.stream(weights).sum();
    double sum = 0;
    for (int k = 0; k < order.length - 1; k++) {
      sum += weights[order[k]];
      if (sum >= rank) {
        return sum > rank ? values[order[k]] : (values[order[k]] + values[order[k + 1]]) / 2;
      }
    }
    return values[order[order.length - 1]];
  }

  public static double mad(double[] values, double[] weights) {
    double median = quantile(values, weights, 0.5);
    return quantile(Arrays.stream(values).map(v -> Math.abs(v - median)).toArray(), weights, 0.5);
  }
}
