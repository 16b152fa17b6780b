package io.tallywatch.models.prophet;

import io.tallywatch.models.internal.Vectors;

/**
 * Minimises half the squared error plus a ridge on some coefficients and an absolute penalty on the
 * rest, by an active set. Coordinate descent would crawl: neighbouring changepoints are nearly the
 * same column.
 */
final class Lasso {
  /** Keeps columns that repeat each other solvable. It shortens steps but moves no optimum. */
  private static final double DAMPING = 1e-11;

  private final NormalEquations equations;
  private final double[] ridges;
  private final double penalty;
  private final double[] x;
  private final double[] signs;
  private final int[] active;
  private final double[][] cholesky;
  private final double[] step;
  private int size;
  private int factored;

  /** A ridge of 0 marks a coefficient that bears the absolute penalty. */
  private Lasso(NormalEquations equations, double[] ridges, double penalty, double[] x) {
    this.equations = equations;
    this.ridges = ridges;
    this.penalty = penalty;
    this.x = x;
    signs = new double[x.length];
    active = new int[x.length];
    step = new double[x.length];
    cholesky = NormalEquations.triangle(x.length);
    // Those that never leave come first, so that their part of the factor is computed once.
    for (int i = 0; i < x.length; i++) {
      if (ridges[i] > 0) {
        active[size++] = i;
      }
    }
    for (int i = 0; i < x.length; i++) {
      if (ridges[i] == 0 && x[i] != 0) {
        signs[i] = Math.signum(x[i]);
        active[size++] = i;
      }
    }
  }

  /** Moves {@code x} to the minimum. */
  static void minimise(NormalEquations equations, double[] ridges, double penalty, double[] x) {
    Lasso lasso = new Lasso(equations, ridges, penalty, x);
    // Rounding can make a coefficient enter and leave for ever.
    for (int round = 0; round < 10 * x.length; round++) {
      lasso.factor();
      lasso.solve();
      if (lasso.advance() && !lasso.admit()) {
        return;
      }
    }
  }

  private void factor() {
    for (; factored < size; factored++) {
      int i = active[factored];
      double[] row = cholesky[factored];
      for (int b = 0; b < factored; b++) {
        row[b] =
            (equations.curvature(i, active[b]) - Vectors.dot(row, cholesky[b], b)) / cholesky[b][b];
      }
      double diagonal = equations.curvature(i, i) + ridges[i];
      double pivot = Math.max(0, diagonal - Vectors.dot(row, row, factored));
      row[factored] = Math.sqrt(pivot + DAMPING * diagonal);
    }
  }

  private void solve() {
    for (int a = 0; a < size; a++) {
      int i = active[a];
      double gradient = equations.gradient(i, x) + ridges[i] * x[i] + penalty * signs[i];
      step[a] = (-gradient - Vectors.dot(cholesky[a], step, a)) / cholesky[a][a];
    }
    for (int a = size - 1; a >= 0; a--) {
      step[a] /= cholesky[a][a];
      for (int b = 0; b < a; b++) {
        step[b] -= cholesky[a][b] * step[a];
      }
    }
  }

  /** Steps until a penalised coefficient reaches 0 and leaves; true if none did. */
  private boolean advance() {
    double share = 1;
    int leaving = -1;
    for (int a = 0; a < size; a++) {
      int i = active[a];
      if (signs[i] * (x[i] + share * step[a]) < 0) {
        share = -x[i] / step[a];
        leaving = a;
      }
    }
    for (int a = 0; a < size; a++) {
      x[active[a]] += share * step[a];
    }
    if (leaving < 0) {
      return true;
    }
    x[active[leaving]] = 0;
    signs[active[leaving]] = 0;
    System.arraycopy(active, leaving + 1, active, leaving, --size - leaving);
    factored = leaving;
    return false;
  }

  /** Lets in the resting coefficient that would gain most; false if none would gain. */
  private boolean admit() {
    int best = -1;
    double steepest = penalty * (1 + 1e-6);
    double sign = 0;
    for (int i = 0; i < x.length; i++) {
      if (ridges[i] == 0 && signs[i] == 0) {
        double gradient = equations.gradient(i, x);
        if (Math.abs(gradient) > steepest) {
          best = i;
          steepest = Math.abs(gradient);
          sign = -Math.signum(gradient);
        }
      }
    }
    if (best >= 0) {
      signs[best] = sign;
      active[size++] = best;
    }
    return best >= 0;
  }
}
