package io.tallywatch.models.envelope;

import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A run of calendar features, each of which gets one learned coefficient. */
sealed interface Term {
  /** In units of the noise's variance: so wide that one look at the data outweighs it. */
  double VAGUE = 1000;

  int size();

  /** The variance of a coefficient before any data. */
  default double prior(int index) {
    return VAGUE;
  }

  /** The mean square of a feature, which is how much one point tells of its coefficient. */
  double exposure();

  /** Writes the features to {@code size()} places that hold 0. */
  void fill(Calendar calendar, double[] features, int at);

  /** Curves get only the harmonics that points {@code step} milliseconds apart can show. */
  static List<Term> of(Set<Seasonality> wanted, HolidayEffects holidays, long step) {
    List<Term> terms = new ArrayList<>();
    if (wanted.contains(Seasonality.HOD_SMOOTH) || wanted.contains(Seasonality.HOD_SPIKY)) {
      terms.add(Waves.of(Calendar.DAY, 6, VAGUE, step));
    }
    // Longer cycles are mostly weaker, and must not take a share of the first days' shape.
    if (wanted.contains(Seasonality.DOW_SMOOTH) || wanted.contains(Seasonality.DOW_SPIKY)) {
      terms.add(Waves.of(Calendar.WEEK, 3, VAGUE / 10, step));
    }
    if (wanted.contains(Seasonality.MONTH_SMOOTH)) {
      terms.add(Waves.of(Calendar.YEAR, 3, VAGUE / 10, step));
    }
    if (wanted.contains(Seasonality.HOD_PLATEAU)) {
      terms.add(Levels.HOUR);
    }
    if (wanted.contains(Seasonality.DOW_PLATEAU)) {
      terms.add(Levels.WEEKDAY);
    }
    if (wanted.contains(Seasonality.WEEKPART_PLATEAU)) {
      terms.add(Levels.WEEKPART);
    }
    if (wanted.contains(Seasonality.MONTH_PLATEAU)) {
      terms.add(Levels.MONTH);
    }
    terms.add(new Events(holidays.size()));
    return terms.stream().filter(term -> term.size() > 0).toList();
  }

  /** A gentle curve: the first harmonics of a cycle. */
  record Waves(long cycle, int harmonics, double firstPrior) implements Term {
    static Waves of(long cycle, int harmonics, double firstPrior, long step) {
      return new Waves(cycle, (int) Math.min(harmonics, cycle / step / 2), firstPrior);
    }

    @Override
    public int size() {
      return 2 * harmonics;
    }

    @Override
    public double prior(int index) {
      int harmonic = index / 2 + 1;
      return firstPrior / (harmonic * harmonic);
    }

    @Override
    public double exposure() {
      return 0.5;
    }

    @Override
    public void fill(Calendar calendar, double[] features, int at) {
      double angle =
          2 * Math.PI * (cycle == Calendar.YEAR ? calendar.yearPhase() : calendar.phase(cycle));
      double sin = Math.sin(angle);
      double cos = Math.cos(angle);
      features[at] = sin;
      features[at + 1] = cos;
      for (int i = at + 2; i < at + size(); i += 2) {
        features[i] = features[i - 2] * cos + features[i - 1] * sin;
        features[i + 1] = features[i - 1] * cos - features[i - 2] * sin;
      }
    }
  }

  /** Flat levels, of which one applies at a time. */
  enum Levels implements Term {
    HOUR(24),
    WEEKDAY(7),
    WEEKPART(2),
    MONTH(12);

    private final int size;

    Levels(int size) {
      this.size = size;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public double exposure() {
      return 1.0 / size;
    }

    @Override
    public void fill(Calendar calendar, double[] features, int at) {
      int level =
          switch (this) {
            case HOUR -> calendar.hour();
            case WEEKDAY -> calendar.date().getDayOfWeek().getValue() - 1;
            case WEEKPART -> calendar.date().getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0 ? 1 : 0;
            case MONTH -> calendar.date().getMonthValue() - 1;
          };
      features[at + level] = 1;
    }
  }

  /** Holiday effects. */
  record Events(int size) implements Term {
    @Override
    public double exposure() {
      return 1.0 / 365;
    }

    @Override
    public void fill(Calendar calendar, double[] features, int at) {
      for (int i = 0; i < size; i++) {
        features[at + i] = calendar.holiday(i);
      }
    }
  }
}
