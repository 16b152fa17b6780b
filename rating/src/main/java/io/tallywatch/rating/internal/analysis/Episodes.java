package io.tallywatch.rating.internal.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where one type of usage costs more than is usual for its time of day. Each slot is judged
 * from earlier ones alone. Unlike a model made for alerting, it holds its expectation still for as
 * long as an excess lasts, since what matters is how much that adds up to.
 */
final class Episodes {
  /** An excess that has lasted this long is the new normal. */
  static final int LONGEST_DAYS = 14;

  private static final int REFERENCE_DAYS = 7;
  private static final int NOISE_DAYS = 14;
  private static final int LEAST_NOISE_DAYS = 5;

  /** How many slots may pass with no excess before a surge is over. */
  private static final int PATIENCE = 3;

  /** A surge is this share above the expected value, or more. */
  private static final double SURGE = 0.5;

  /** Usage may be this share above it for ever. */
  private static final double ALLOWANCE = 0.05;

  /** The share of the scope's whole cost, in a slot or a day, that is worth telling of. */
  private static final double MATERIAL = 0.25;

  /** The slots from {@code first} to {@code last}, both included. */
  record Episode(int first, int last, boolean sudden, boolean ongoing) {}

  /**
   * What the days before a slot were like.
   *
   * @param peak the largest residual that three days in four stay under
   * @param drift the same for a day's mean residual
   */
  private record Usual(double peak, double drift, double rate, double scopeRate) {}

  /** A cumulative sum of excess over the allowance, which ends where it was highest. */
  private static final class Run {
    int first;
    int best;
    double sum;
    double highest;
    boolean told;
    boolean sudden;
  }

  final List<Episode> found = new ArrayList<>();

  /** For each slot, the one or two earlier ones whose usage is expected again. */
  final int[][] references;

  final double[] expected;

  private final Grid grid;
  private final double[] rates;
  private final double[] shares;
  private final double[] scopeRates;
  private final BitSet flagged = new BitSet();
  private final BitSet lasting = new BitSet();
  private @Nullable Usual usual;
  private @Nullable Run run;

  Episodes(Grid grid, History.Track track, double[] scopeRates) {
    this.grid = grid;
    this.rates = track.rates();
    this.shares = track.shares();
    this.scopeRates = scopeRates;
    references = new int[rates.length][0];
    expected = new double[rates.length];
    Arrays.fill(expected, Double.NaN);
    int last = -1;
    int learnedAt = -grid.slotsADay();
    for (int slot = 0; slot < rates.length; slot++) {
      if (!Double.isNaN(rates[slot])) {
        if (run == null && slot - learnedAt >= grid.slotsADay()) {
          usual = usualBefore(slot);
          learnedAt = slot;
        }
        expect(slot);
        if (usual != null && !Double.isNaN(expected[slot])) {
          judge(slot, usual);
        }
        last = slot;
      }
    }
    if (run != null && usual != null) {
      int slack = run.sudden ? (shares[last] < 1 ? 1 : 0) : grid.slotsADay() / 4;
      end(run, usual, run.best >= last - slack && last >= rates.length - 1 - grid.slotsADay());
    }
  }

  private void expect(int slot) {
    int before = run == null ? slot : run.first;
    int[] alike =
        IntStream.of(grid.alike(slot))
            .filter(earlier -> earlier < before && isWhole(earlier) && !flagged.get(earlier))
            .limit(REFERENCE_DAYS)
            .boxed()
            .sorted(Comparator.comparingDouble(earlier -> rates[earlier]))
            .mapToInt(Integer::intValue)
            .toArray();
    if (alike.length == 0) {
      return;
    }
    adopt(slot, Arrays.copyOfRange(alike, (alike.length - 1) / 2, alike.length / 2 + 1));
    // What came at this time in both of the last two weeks is a weekly job.
    int week = grid.weekBefore(slot);
    int fortnight = grid.weekBefore(week);
    if (usual != null && fortnight >= 0 && week < before && isWhole(week) && isWhole(fortnight)) {
      int lower = rates[week] < rates[fortnight] ? week : fortnight;
      if (rates[lower] > expected[slot] + usual.peak) {
        adopt(slot, lower);
      }
    }
  }

  private boolean isWhole(int slot) {
    return shares[slot] > 0.99;
  }

  private void adopt(int slot, int... earlier) {
    references[slot] = earlier;
    expected[slot] = (rates[earlier[0]] + rates[earlier[earlier.length - 1]]) / 2;
  }

  private double residual(int slot) {
    return rates[slot] - expected[slot];
  }

  private void judge(int slot, Usual usual) {
    double share = Math.min(1, shares[slot]);
    double allowance = Math.max(ALLOWANCE * Math.max(expected[slot], usual.rate), 2 * usual.drift);
    double leap =
        Math.max(Math.max(2 * usual.peak, SURGE * expected[slot]), MATERIAL * usual.scopeRate);
    // The mean of a part of a slot is noisier than that of a whole one.
    boolean surges = residual(slot) * Math.sqrt(share) > Math.max(leap, allowance);
    Run open = run;
    if (open == null && !surges && residual(slot) <= allowance) {
      return;
    }
    if (open == null || (surges && !open.told)) {
      boolean begunWithin = open != null && residual(slot - 1) > Math.max(allowance, usual.peak);
      open = new Run();
      open.first = begunWithin ? slot - 1 : slot;
      open.told = surges;
      open.sudden = surges;
      run = open;
    }
    open.sum +=
        share * (residual(slot) - (open.sudden ? Math.max(allowance, usual.peak) : allowance));
    if (open.sum > open.highest) {
      open.highest = open.sum;
      open.best = slot;
    }
    int day = grid.slotsADay();
    open.told |= open.sum > day * Math.max(2 * allowance, MATERIAL * usual.scopeRate);
    boolean over = open.told ? slot - open.best >= (open.sudden ? PATIENCE : day) : open.sum <= 0;
    if (over || slot - open.first >= LONGEST_DAYS * day) {
      end(open, usual, false);
      flagged.set(open.first, slot + 1, false);
      if (over && open.told) {
        flagged.set(open.first, open.best + 1);
      }
    }
  }

  private void end(Run open, Usual usual, boolean ongoing) {
    run = null;
    if (open.told) {
      lasting.set(open.first, open.best + 1, open.best - open.first > grid.slotsADay());
      if (ongoing || open.highest > usual.scopeRate) {
        found.add(new Episode(open.first, open.best, open.sudden, ongoing));
      }
    }
  }

  /** Null until there are enough days. A brief excess counts, so one that recurs becomes usual. */
  private @Nullable Usual usualBefore(int slot) {
    int day = grid.slotsADay();
    List<Usual> days = new ArrayList<>();
    for (int end = slot; end >= day && days.size() < NOISE_DAYS; end -= day) {
      int[] known =
          IntStream.range(end - day, end)
              .filter(at -> !Double.isNaN(residual(at)) && !lasting.get(at))
              .toArray();
      if (known.length * 2 >= day) {
        days.add(
            new Usual(
                IntStream.of(known).mapToDouble(at -> Math.abs(residual(at))).max().orElseThrow(),
                Math.abs(mean(known, this::residual)),
                mean(known, at -> rates[at]),
                mean(known, at -> scopeRates[at])));
      }
    }
    return days.size() < LEAST_NOISE_DAYS
        ? null
        : new Usual(
            quantile(days, Usual::peak, 0.75),
            quantile(days, Usual::drift, 0.75),
            quantile(days, Usual::rate, 0.5),
            quantile(days, Usual::scopeRate, 0.5));
  }

  private static double mean(int[] slots, IntToDoubleFunction value) {
    return IntStream.of(slots).mapToDouble(value).average().orElseThrow();
  }

  private static double quantile(List<Usual> days, ToDoubleFunction<Usual> figure, double share) {
    return days.stream().mapToDouble(figure).sorted().toArray()[(int) (share * days.size())];
  }
}
