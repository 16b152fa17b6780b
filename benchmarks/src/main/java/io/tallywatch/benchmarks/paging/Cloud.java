package io.tallywatch.benchmarks.paging;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One service of a healthy fleet, minute by minute for three weeks. Its instances share daily and
 * weekly seasons, slow drifts, bursts, a nightly job and rolling restarts. Each adds heavy-tailed
 * noise and crashes of its own.
 */
final class Cloud {
  static final int DAY = 1_440;
  static final int WEEK = 7 * DAY;
  static final int MINUTES = 3 * WEEK;
  static final int INSTANCES = 20;

  private final SplittableRandom random;
  private final double[] load = new double[MINUTES];
  private final double[] slowness = new double[MINUTES];
  private final boolean[] job = new boolean[MINUTES];
  private final List<Integer> rollouts = new ArrayList<>();
  private final double requests;
  private final double latency;
  private final double failures;

  Cloud(long seed) {
    random = new SplittableRandom(seed);
    requests = 20 * Math.pow(25, random.nextDouble());
    latency = 0.04 * Math.pow(10, random.nextDouble());
    failures = 0.0001 * Math.pow(30, random.nextDouble());
    double swing = random.nextDouble(0.15, 0.6);
    double weekend = random.nextDouble(0.6, 1);
    double phase = random.nextDouble(DAY);
    double drift = 0;
    for (int t = 0; t < MINUTES; t++) {
      drift = 0.99 * drift + 0.003 * random.nextGaussian();
      double angle = 2 * Math.PI * (t + phase) / DAY;
      double season = 1 + swing * (0.8 * Math.sin(angle) + 0.2 * Math.sin(2 * angle + 1));
      // The weekend comes and goes over a few hours.
      double rest = Math.max(0, Math.min(1, Math.min(t % WEEK - 5 * DAY, WEEK - t % WEEK) / 240.0));
      load[t] = season * (1 - rest * (1 - weekend)) * (1 + drift);
      slowness[t] = 1;
    }
    burst(load, DAY, 0.05);
    burst(slowness, DAY, 0.3);
    if (random.nextInt(3) == 0) {
      int start = random.nextInt(10, DAY - 100);
      int length = random.nextInt(20, 60);
      for (int day = 0; day < MINUTES; day += DAY) {
        int begin = day + start + random.nextInt(-3, 4);
        Arrays.fill(job, begin, begin + (int) (length * random.nextDouble(0.85, 1.15)), true);
      }
    }
    for (int t = wait(WEEK / 2); t < MINUTES; t += 60 + wait(WEEK / 2)) {
      rollouts.add(t);
    }
  }

  private int wait(int mean) {
    return 1 + (int) (mean * random.nextExponential());
  }

  /** Pareto-sized, and one to three minutes long. */
  private void burst(double[] values, int every, double size) {
    for (int t = wait(every); t < MINUTES - 3; t += wait(every)) {
      double factor = 1 + size / Math.sqrt(1 - random.nextDouble());
      for (int at = t + random.nextInt(3); at >= t; at--) {
        values[at] *= factor;
      }
    }
  }

  /** Student's t with three degrees of freedom. */
  private double heavy() {
    double a = random.nextGaussian();
    return random.nextGaussian() / Math.sqrt((a * a + 2 * random.nextExponential()) / 3);
  }

  /** The next instance's signals, in their order. */
  double[][] instance(int number) {
    double[][] all = new double[Signal.values().length][MINUTES];
    boolean[] restarts = new boolean[MINUTES + 2 * INSTANCES];
    rollouts.forEach(t -> restarts[t + number] = true);
    for (int t = wait(2 * WEEK); t < MINUTES; t += wait(2 * WEEK)) {
      restarts[t] = true;
    }
    double share = random.nextDouble(0.8, 1.2);
    double heap = random.nextDouble(0.3, 0.55);
    double wander = 0;
    int age = DAY;
    for (int t = 0; t < MINUTES; t++) {
      if (restarts[t]) {
        age = -random.nextInt(1, 4);
      }
      boolean up = age++ >= 0;
      double cold = up ? Math.exp(-age / 2.0) : 0;
      double busy = up ? share * load[t] * Math.max(0, 1 + 0.02 * heavy()) : 0;
      double batch = job[t] && up ? 1 : 0;
      wander = 0.995 * wander + 0.002 * random.nextGaussian();
      double calls = 60 * requests * busy;
      double failed = calls * failures * Math.exp(0.3 * heavy()) * (1 + 30 * cold);
      double[] now = {
        requests * busy,
        calls < 1
            ? Double.NaN
            : Math.min(
                1,
                Math.max(0, Math.rint(failed + Math.sqrt(failed) * random.nextGaussian())) / calls),
        up
            ? latency
                * slowness[t]
                * (0.8 + 0.2 * busy)
                * Math.exp(Math.min(4, 0.06 * heavy()))
                * (1 + 4 * cold)
            : Double.NaN,
        Math.min(1, 0.05 + 0.2 * busy + 0.35 * batch + 0.6 * cold + 0.01 * Math.abs(heavy())),
        up ? heap * (1 + wander + 0.15 * batch) * (1 - 0.4 * Math.exp(-age / 30.0)) : Double.NaN,
        4e4 * requests * busy * Math.exp(Math.min(4, 0.03 * heavy())) + 5e7 * cold,
        2e5 * requests * busy * Math.exp(Math.min(4, 0.03 * heavy())) + 6e7 * batch,
        Math.min(1, 0.03 * busy * Math.exp(0.3 * heavy()) + 0.5 * batch + 0.4 * cold),
        up ? Math.floor(3 * busy * slowness[t] * Math.exp(Math.min(5, 0.4 * heavy()))) : Double.NaN,
        up ? Math.rint(2 * requests * busy * (1 - cold)) : Double.NaN
      };
      for (int signal = 0; signal < now.length; signal++) {
        all[signal][t] = now[signal];
      }
    }
    return all;
  }

  /** What a rate over two minutes makes of the values. Gauges stay as they are. */
  static void smooth(Signal signal, double[] values) {
    if (signal != Signal.MEMORY && signal != Signal.QUEUE && signal != Signal.CONNECTIONS) {
      for (int t = values.length - 1; t > 0; t--) {
        values[t] = Double.isNaN(values[t - 1]) ? values[t] : (values[t] + values[t - 1]) / 2;
      }
    }
  }
}
