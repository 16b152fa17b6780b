package io.tallywatch.models.holtwinters;

import io.tallywatch.models.holtwinters.Smoother.Rates;
import io.tallywatch.models.internal.Vectors;
import java.util.Arrays;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.SimpleValueChecker;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.NelderMeadSimplex;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.SimplexOptimizer;

/**
 * Finds the rates and initial states with the least squared one-step error. They take turns: the
 * error is a rough function of the few rates, and a nearly quadratic one of the many states.
 */
final class LeastSquares {
  private static final int ROUNDS = 12;
  private static final int RATE_STEPS = 60;
  private static final int STATE_STEPS = 20;
  private static final int HEURISTIC_SEASONS = 5;
  private static final double TOLERANCE = 1e-6;

  /** A round that gains less than this share is the last. */
  private static final double LEAST_GAIN = 1e-3;

  /** A move in the states that is small beside the data, which lie within ±1. */
  private static final double PROBE = 1e-5;

  /** The bounds of statsmodels. */
  private static final double MIN_DAMPING = 0.8;

  private static final double MAX_DAMPING = 0.995;

  /** Rates are searched as angles, whose squared sines stay within bounds by themselves. */
  private static final double[] GRID = {0.03, 0.3, 0.7, 1.3};

  private final Form form;
  private final Smoother smoother;
  private double[] states;
  private double[] angles;

  LeastSquares(Bins bins, Form form, boolean estimated) {
    this.form = form;
    smoother = new Smoother(bins, form);
    long leading = Math.max((long) HEURISTIC_SEASONS * bins.period, FirstGuess.LEVEL_BINS);
    states =
        FirstGuess.of(bins, form, estimated ? bins.size() : (int) Math.min(leading, bins.size()));
    double[] firstGuess = states;
    angles = bestOfGrid();
    double squares = fitRates();
    for (int round = 0; estimated && round < ROUNDS; round++) {
      double before = squares;
      fitStates();
      squares = fitRates();
      if (squares >= before * (1 - LEAST_GAIN)) {
        break;
      }
    }
    if (estimated) {
      preferNoSmoothing(firstGuess);
    }
  }

  /**
   * A few spikes can outweigh all other squares, and bend the rates and the season to explain one
   * spike by another. Such a fit is further from most points than one that does not smooth at all.
   */
  private void preferNoSmoothing(double[] firstGuess) {
    double[] smoothedStates = states;
    double[] smoothedAngles = angles;
    double smoothedDistance = best().distance();
    states = firstGuess;
    angles = new double[angles.length];
    fitStates();
    if (!(best().distance() < smoothedDistance)) {
      states = smoothedStates;
      angles = smoothedAngles;
    }
  }

  Rates rates() {
    return rates(angles);
  }

  /** The recursion, just after its best run. */
  Smoother best() {
    smoother.run(rates(), states);
    return smoother;
  }

  private Rates rates(double[] point) {
    int at = 0;
    double level = share(point[at++]);
    double trend = form.trend() == Term.NONE ? 0 : level * share(point[at++]);
    double season = form.season() == Term.NONE ? 0 : (1 - level) * share(point[at++]);
    double damping =
        form.damped() ? MAX_DAMPING - (MAX_DAMPING - MIN_DAMPING) * share(point[at]) : 1;
    return new Rates(level, trend, season, damping);
  }

  private static double share(double angle) {
    return Math.sin(angle) * Math.sin(angle);
  }

  private double squares(double[] point) {
    return smoother.run(rates(point), states);
  }

  private double[] bestOfGrid() {
    int count = 1 + (form.trend() == Term.NONE ? 0 : 1) + (form.season() == Term.NONE ? 0 : 1);
    double[] best = new double[count + (form.damped() ? 1 : 0)];
    Arrays.fill(best, GRID[1]);
    double least = Double.MAX_VALUE;
    for (int cell = 0; cell < Math.pow(GRID.length, count); cell++) {
      double[] point = best.clone();
      for (int i = 0, rest = cell; i < count; i++, rest /= GRID.length) {
        point[i] = GRID[rest % GRID.length];
      }
      double squares = squares(point);
      if (squares < least) {
        least = squares;
        best = point;
      }
    }
    return best;
  }

  private double fitRates() {
    angles =
        new SimplexOptimizer(new SimpleValueChecker(TOLERANCE, 0, RATE_STEPS))
            .optimize(
                MaxEval.unlimited(),
                new ObjectiveFunction(this::squares),
                GoalType.MINIMIZE,
                new InitialGuess(angles),
                new NelderMeadSimplex(angles.length, 0.1))
            .getPoint();
    return squares(angles);
  }

  /**
   * Conjugate gradients, each step going to the bottom of a parabola. For an additive form that is
   * exact, so it needs two runs where a general line search takes dozens.
   */
  private void fitStates() {
    Rates rates = rates();
    double squares = smoother.run(rates, states);
    double[] gradient = smoother.gradient(rates);
    double[] scales = scales(rates, squares, gradient);
    double[] direction = new double[states.length];
    double lastSteepness = Double.POSITIVE_INFINITY;
    for (int step = 0; step < STATE_STEPS; step++) {
      double steepness = 0;
      for (int i = 0; i < states.length; i++) {
        steepness += scales[i] * gradient[i] * gradient[i];
      }
      for (int i = 0; i < states.length; i++) {
        direction[i] = steepness / lastSteepness * direction[i] - scales[i] * gradient[i];
      }
      lastSteepness = steepness;
      double curvature = curvature(rates, squares, gradient, direction);
      double[] next = moved(direction, -Vectors.dot(gradient, direction) / curvature);
      double nextSquares = smoother.run(rates, next);
      if (nextSquares >= squares * (1 - TOLERANCE)) {
        return;
      }
      states = next;
      squares = nextSquares;
      gradient = smoother.gradient(rates);
    }
  }

  /** One over the curvature along each state; the trend's can be a million times the level's. */
  private double[] scales(Rates rates, double squares, double[] gradient) {
    double[] scales = new double[states.length];
    for (int i = 0; i <= Smoother.SEASON; i++) {
      double[] axis = new double[states.length];
      axis[i] = 1;
      double curvature = curvature(rates, squares, gradient, axis);
      // The first slot stands for all of them.
      Arrays.fill(scales, i, scales.length, curvature > 0 ? 1 / curvature : 0);
    }
    return scales;
  }

  private double curvature(Rates rates, double squares, double[] gradient, double[] direction) {
    double length = PROBE / Math.sqrt(Vectors.dot(direction, direction));
    double rise = smoother.run(rates, moved(direction, length)) - squares;
    return 2 * (rise / length - Vectors.dot(gradient, direction)) / length;
  }

  private double[] moved(double[] direction, double length) {
    double[] moved = new double[states.length];
    Arrays.setAll(moved, i -> states[i] + length * direction[i]);
    return moved;
  }
}
