package io.tallywatch.rating.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DailyForecastTest {
  private static final LocalDate FIRST = LocalDate.parse("2026-05-18");

  @ParameterizedTest
  @ValueSource(doubles = {0, 10, 30})
  void theRangeHoldsMostOutcomesWithoutBeingVague(double wander) {
    int held = 0;
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      SortedMap<LocalDate, Double> days = new TreeMap<>();
      double level = 1000;
      for (int day = 0; day < 28 + 15; day++) {
        level += wander * random.nextGaussian();
        days.put(
            FIRST.plusDays(day), (level + 40 * random.nextGaussian()) * (day % 7 >= 5 ? 0.6 : 1));
      }
      DailyForecast forecast = new DailyForecast(new TreeMap<>(days.headMap(FIRST.plusDays(28))));
      double error =
          days.tailMap(FIRST.plusDays(28)).entrySet().stream()
              .mapToDouble(day -> day.getValue() - forecast.cost(day.getKey()))
              .sum();
      held += Math.abs(error) <= forecast.margin(15) ? 1 : 0;
    }

    assertThat(held / 400.0).isBetween(0.8, 0.99);
  }

  @Test
  void oneDayGivesALevelButNoRange() {
    DailyForecast forecast = new DailyForecast(new TreeMap<>(Map.of(FIRST, 7.0)));

    assertThat(forecast.cost(FIRST.plusDays(5))).isEqualTo(7);
    assertThat(forecast.hasRange()).isFalse();
  }
}
