package io.tallywatch.models.envelope;

import io.tallywatch.models.internal.Vectors;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * A Kalman filter over a level, its slope and the calendar's coefficients. Estimating them together
 * is what keeps a quick level from swallowing a slow daily curve. Variances are in units of the
 * noise's, so they do not depend on the values.
 */
final class Filter {
  private static final int LEVEL = 0;
  private static final int SLOPE = 1;
  private static final int TERMS = 2;
  private static final double UNKNOWN_LEVEL = 1e6;
  private static final double SLOPE_PRIOR = 1e-4;

  /** Times alpha⁴: the slope then remembers about eight times as many points as the level. */
  private static final double SLOPE_DRIFT = 1e-3;

  /** A longer gap counts as this many steps, which keeps the variances within their precision. */
  private static final double LONGEST_GAP = 1e4;

  private final Term[] terms;
  private final double levelDrift;
  private final double slopeDrift;
  private final double forgetting;
  private final double[] state;
  private final double[][] covariance;
  private final double[] features;

  /** The covariance of each part of the state with the expectation last aimed at. */
  private final double[] pull;

  private double uncertainty;

  Filter(List<Term> terms, double alpha, double decay) {
    this.terms = terms.toArray(Term[]::new);
    // A random walk with this variance settles at a gain of alpha.
    levelDrift = alpha * alpha / Math.max(1 - alpha, 1 / Term.VAGUE);
    slopeDrift = SLOPE_DRIFT * Math.pow(alpha, 4);
    forgetting = (1 - decay) * (1 - decay);
    int size = TERMS + terms.stream().mapToInt(Term::size).sum();
    state = new double[size];
    features = new double[size];
    pull = new double[size];
    covariance = new double[size][size];
    covariance[LEVEL][LEVEL] = UNKNOWN_LEVEL;
    covariance[SLOPE][SLOPE] = SLOPE_PRIOR;
    int at = TERMS;
    for (Term term : terms) {
      for (int i = 0; i < term.size(); i++, at++) {
        covariance[at][at] = term.prior(i);
      }
    }
  }

  /** How many coefficients it learns. */
  int size() {
    return state.length;
  }

  /** Lets time pass until the next point. */
  void advance(double gap) {
    double steps = Math.min(gap, LONGEST_GAP);
    state[LEVEL] += steps * state[SLOPE];
    double[] level = covariance[LEVEL];
    double[] slope = covariance[SLOPE];
    level[LEVEL] += steps * (2 * level[SLOPE] + steps * slope[SLOPE] + levelDrift);
    for (int i = SLOPE; i < state.length; i++) {
      level[i] += steps * slope[i];
      covariance[i][LEVEL] = level[i];
    }
    slope[SLOPE] += steps * slopeDrift;
    if (forgetting > 0) {
      forget();
    }
  }

  /** Returns what is expected {@code stepsAhead} from now, when the calendar reads as given. */
  double aim(Calendar calendar, double stepsAhead) {
    Arrays.fill(features, 0);
    features[LEVEL] = 1;
    features[SLOPE] = stepsAhead;
    int at = TERMS;
    for (Term term : terms) {
      term.fill(calendar, features, at);
      at += term.size();
    }
    Arrays.fill(pull, 0);
    for (int i = 0; i < features.length; i++) {
      if (features[i] != 0) {
        Vectors.addScaled(pull, features[i], covariance[i]);
      }
    }
    uncertainty = Math.max(0, Vectors.dot(features, pull)) + stepsAhead * levelDrift;
    return Vectors.dot(features, state);
  }

  /** How many times the noise the error of the last aim is likely to be. */
  double doubt() {
    return Math.sqrt(1 + uncertainty);
  }

  /** Learns from the error of the last aim, and returns how far that moved the expectation. */
  double correct(double error) {
    return correct(error, 1);
  }

  /**
   * Moves the level at once, after an aim at the present.
   *
   * @param variance by how much this loosens the level from its past
   * @param points how many points agree on the new level
   */
  void shift(double jump, double variance, int points) {
    double loosened = variance < UNKNOWN_LEVEL ? variance : UNKNOWN_LEVEL;
    state[LEVEL] += jump;
    covariance[LEVEL][LEVEL] += loosened;
    pull[LEVEL] += loosened;
    uncertainty += loosened;
    correct(0, 1.0 / points);
  }

  void save(DataOutput out) throws IOException {
    Vectors.save(state, out);
    for (double[] row : covariance) {
      Vectors.save(row, out);
    }
  }

  void restore(DataInput in) throws IOException {
    Vectors.restore(state, in);
    for (double[] row : covariance) {
      Vectors.restore(row, in);
    }
  }

  private double correct(double error, double noise) {
    double total = uncertainty + noise;
    Vectors.addScaled(state, error / total, pull);
    // The same factor on both sides keeps the covariance exactly symmetric.
    Vectors.scale(pull, 1 / Math.sqrt(total));
    for (int i = 0; i < pull.length; i++) {
      Vectors.addScaled(covariance[i], -pull[i], pull);
    }
    return error * uncertainty / total;
  }

  /** Lets each coefficient drift so that it remembers about 1 / (1 − decay) points. */
  private void forget() {
    int at = TERMS;
    for (Term term : terms) {
      double drift = forgetting / term.exposure();
      for (int i = 0; i < term.size(); i++, at++) {
        if (covariance[at][at] < Term.VAGUE) {
          covariance[at][at] += drift;
        }
      }
    }
  }
}
