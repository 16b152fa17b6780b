package io.tallywatch.models.prophet;

import io.tallywatch.models.prophet.Season.Shape;
import java.util.Arrays;
import java.util.List;

/** The regressors at a moment: the columns of each season that is on, then one per holiday. */
final class Features {
  final boolean[] multiplicative;
  final double[] priorScales;

  /** Subtracted from each column. */
  final double[] centres;

  private final List<Season> seasons;
  private final int[] starts;
  private final double[] row;

  Features(ProphetModel model, boolean[] on) {
    seasons = model.seasons();
    starts = new int[on.length + 1];
    for (int s = 0; s < on.length; s++) {
      starts[s + 1] = starts[s] + (on[s] ? seasons.get(s).columns() : 0);
    }
    row = new double[starts[on.length] + model.holidays().names().size()];
    centres = new double[row.length];
    multiplicative = new boolean[row.length];
    priorScales = new double[row.length];
    for (int s = 0; s < on.length; s++) {
      describe(starts[s], starts[s + 1], seasons.get(s).mode(), seasons.get(s).priorScale());
    }
    describe(starts[on.length], row.length, model.holidays().mode(), model.holidays().priorScale());
  }

  private void describe(int from, int to, Mode mode, double priorScale) {
    Arrays.fill(multiplicative, from, to, mode == Mode.MULTIPLICATIVE);
    Arrays.fill(priorScales, from, to, priorScale);
  }

  int width() {
    return row.length;
  }

  /** The first column of a season; one past the last season, that of the holidays. */
  int start(int season) {
    return starts[season];
  }

  /**
   * Gives the columns that go by calendar slots a mean of 0. Otherwise the only month of a fit
   * window would take a share of the level, which would vanish on the first of the next.
   */
  void centre(History history, CivilClock clock) {
    if (seasons.stream().allMatch(season -> season.shape() == Shape.SMOOTH)) {
      return;
    }
    double[] sums = new double[row.length];
    for (int i = 0; i < history.size(); i++) {
      double[] columns = at(history.time(i), clock);
      for (int j = 0; j < sums.length; j++) {
        sums[j] += columns[j];
      }
    }
    for (int s = 0; s < seasons.size(); s++) {
      if (seasons.get(s).shape() != Shape.SMOOTH) {
        for (int j = starts[s]; j < starts[s + 1]; j++) {
          centres[j] = sums[j] / history.size();
        }
      }
    }
  }

  /** The columns at {@code time}, in an array that the next call overwrites. */
  double[] at(long time, CivilClock clock) {
    long civil = clock.moveTo(time);
    for (int j = 0; j < row.length; j++) {
      row[j] = -centres[j];
    }
    for (int s = 0; s < seasons.size(); s++) {
      if (starts[s] == starts[s + 1]) {
        continue;
      }
      Season season = seasons.get(s);
      if (season.shape() == Shape.SMOOTH) {
        double cycles = civil / (season.days() * Season.DAY);
        addHarmonics(s, cycles - Math.floor(cycles));
      } else if (season.shape() == Shape.STEPPED) {
        addHarmonics(s, slot(season, civil, clock) / (double) season.slots());
      } else {
        row[starts[s] + slot(season, civil, clock)] += 1;
      }
    }
    for (int holiday : clock.holidays()) {
      row[starts[seasons.size()] + holiday] = 1;
    }
    return row;
  }

  private static int slot(Season season, long civil, CivilClock clock) {
    if (season.slots() == Season.MONTHS) {
      return clock.month();
    }
    long length = Math.round(season.days() * Season.DAY / season.slots());
    return Math.floorMod(Math.floorDiv(civil, length), season.slots());
  }

  /** By angle addition, so that any order costs one sine and one cosine. */
  private void addHarmonics(int season, double phase) {
    double firstSin = Math.sin(2 * Math.PI * phase);
    double firstCos = Math.cos(2 * Math.PI * phase);
    double sin = firstSin;
    double cos = firstCos;
    for (int j = starts[season]; j < starts[season + 1]; j += 2) {
      row[j] += sin;
      row[j + 1] += cos;
      double nextSin = sin * firstCos + cos * firstSin;
      cos = cos * firstCos - sin * firstSin;
      sin = nextSin;
    }
  }
}
