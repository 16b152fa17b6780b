package io.tallywatch.rating.internal.analysis;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.DoubleStream;

/**
 * Forecasts daily cost: a level by exponential smoothing, times a factor for weekends. The
 * smoothing is whichever predicted the past days best, and its errors give the range.
 */
final class DailyForecast {
  private static final double[] SMOOTHINGS = {0.1, 0.2, 0.4, 0.7, 1};
  private static final int LEAST_ERRORS = 3;

  /** Nine outcomes in ten lie within this many standard deviations. */
  private static final double Z = 1.645;

  private record Fit(double smoothing, double level, double squares) {}

  private final double weekend;
  private final Fit fit;
  private final int errors;

  /** {@code days} must not be empty. */
  DailyForecast(SortedMap<LocalDate, Double> days) {
    weekend = weekendFactor(days);
    // A weekend that costs next to nothing says nothing of the level.
    double[] levels =
        days.entrySet().stream()
            .filter(day -> factor(day.getKey()) > 0.2)
            .mapToDouble(day -> day.getValue() / factor(day.getKey()))
            .toArray();
    fit =
        DoubleStream.of(SMOOTHINGS)
            .mapToObj(smoothing -> smooth(levels, smoothing))
            .min(Comparator.comparingDouble(Fit::squares))
            .orElseThrow();
    errors = levels.length - 1;
  }

  /** The median over weekend days, each beside the working days around it. */
  private static double weekendFactor(SortedMap<LocalDate, Double> days) {
    List<Double> ratios = new ArrayList<>();
    days.forEach(
        (day, cost) -> {
          double around =
              days.subMap(day.minusDays(4), day.plusDays(5)).entrySet().stream()
                  .filter(other -> !Grid.isWeekend(other.getKey().getDayOfWeek()))
                  .mapToDouble(Map.Entry::getValue)
                  .average()
                  .orElse(0);
          if (Grid.isWeekend(day.getDayOfWeek()) && around > 0) {
            ratios.add(cost / around);
          }
        });
    Collections.sort(ratios);
    int count = ratios.size();
    return count == 0 ? 1 : (ratios.get((count - 1) / 2) + ratios.get(count / 2)) / 2;
  }

  private static Fit smooth(double[] levels, double smoothing) {
    double level = levels[0];
    double squares = 0;
    for (int i = 1; i < levels.length; i++) {
      double error = levels[i] - level;
      squares += error * error;
      level += Math.max(smoothing, 1.0 / (i + 1)) * error;
    }
    return new Fit(smoothing, level, squares);
  }

  private double factor(LocalDate day) {
    return Grid.isWeekend(day.getDayOfWeek()) ? weekend : 1;
  }

  double cost(LocalDate day) {
    return fit.level * factor(day);
  }

  boolean hasRange() {
    return errors >= LEAST_ERRORS;
  }

  /** How far the sum over the next days may be off. An error today shifts each later day too. */
  double margin(int days) {
    double spread = 0;
    for (int later = 0; later < days; later++) {
      spread += Math.pow(1 + later * fit.smoothing, 2);
    }
    return Z * Math.sqrt(spread * fit.squares / Math.max(1, errors));
  }
}
