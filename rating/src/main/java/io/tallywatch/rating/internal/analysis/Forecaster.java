package io.tallywatch.rating.internal.analysis;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Total;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a scope's {@link Outlook} on the month in which its history ends. */
final class Forecaster {
  private static final int LEARNED_DAYS = 28;

  private final History history;
  private final Books books;
  private final Grid grid;
  private final YearMonth month;
  private final Map<String, List<Point>> samples = new HashMap<>();

  Forecaster(History history) {
    this.history = history;
    books = history.books;
    grid = history.grid;
    month = YearMonth.from(books.day(grid.span().end().minusMillis(1)));
  }

  /** Empty if the scope has neither a budget nor a period in this month. */
  Optional<Outlook> outlook(@Nullable BigDecimal budget) {
    Instant first = books.startOf(month.atDay(1));
    if (budget == null && !history.knownUntil().isAfter(first)) {
      return Optional.empty();
    }
    SortedMap<LocalDate, Double> past = usualDays();
    DailyForecast daily = past.isEmpty() ? null : new DailyForecast(past);
    double ongoing = ongoingExcessADay();
    BigDecimal estimated = ZERO;
    for (Entry entry : history.estimated()) {
      if (!entry.period().begin().isBefore(first)) {
        estimated = entry.points().stream().map(Point::price).reduce(estimated, BigDecimal::add);
      }
    }
    BigDecimal spent = ZERO;
    double usual = 0;
    double excess = 0;
    int daysAhead = 0;
    LocalDate overrun = null;
    List<Outlook.Day> days = new ArrayList<>();
    for (LocalDate day : month.atDay(1).datesUntil(month.plusMonths(1).atDay(1)).toList()) {
      Period whole = new Period(books.startOf(day), books.startOf(day.plusDays(1)));
      spent = spent.add(spentIn(whole));
      double ahead =
          Math.min(
              1,
              Duration.between(history.knownUntil(), whole.end()).toMillis()
                  / (double) whole.length().toMillis());
      BigDecimal total =
          ahead > 0 || whole.end().isAfter(history.ratedUntil()) ? spent.add(estimated) : spent;
      if (ahead > 0 && daily != null) {
        double factor = ahead * priceFactor(whole.begin());
        usual += factor * daily.cost(day);
        excess += factor * ongoing;
        daysAhead++;
      }
      double known = total.doubleValue();
      double margin = daily == null ? 0 : daily.margin(daysAhead);
      // At best an anomaly stops now.
      days.add(
          new Outlook.Day(
              day,
              ahead <= 0,
              known + usual + excess,
              known + Math.max(0, usual - margin),
              known + usual + excess + margin));
      if (overrun == null
          && budget != null
          && total.add(BigDecimal.valueOf(usual + excess)).compareTo(budget) > 0) {
        overrun = day;
      }
    }
    Outlook.Day end = days.get(days.size() - 1);
    boolean ranged = daily != null && daily.hasRange();
    BigDecimal upper = ranged ? Estimates.round(end.upper()) : null;
    return Optional.of(
        new Outlook(
            history.timeline.scope,
            month.toString(),
            budget,
            spent,
            estimated,
            Estimates.round(end.total()),
            ranged ? Estimates.round(end.lower()) : null,
            upper,
            overrun,
            budget == null ? "" : state(budget, spent, overrun, upper),
            books.currency(),
            days));
  }

  private static String state(
      BigDecimal budget,
      BigDecimal spent,
      @Nullable LocalDate overrun,
      @Nullable BigDecimal upper) {
    if (overrun != null) {
      return spent.compareTo(budget) > 0 ? "over" : "likely";
    }
    return upper != null && upper.compareTo(budget) > 0 ? "possible" : "within";
  }

  /** A budget is in today's currency, so amounts in another do not count. */
  private BigDecimal spentIn(Period day) {
    return books
        .ledger()
        .summarize(Books.select(history.timeline.scope, day), List.of(Grouping.Column.CURRENCY))
        .stream()
        .filter(
            total ->
                books.currency().isEmpty()
                    || List.of("", books.currency()).contains(total.key().get(0)))
        .map(Total::price)
        .reduce(ZERO, BigDecimal::add);
  }

  /** Each recent day's cost without its anomalies. A part of a day counts only if it is all. */
  private SortedMap<LocalDate, Double> usualDays() {
    double[] rates = new double[grid.size()];
    history.tracks.forEach(
        (type, track) -> {
          Episodes episodes = requireNonNull(history.episodes.get(type));
          double[] own = track.rates().clone();
          for (Episodes.Episode episode : episodes.found) {
            int end = episode.ongoing() ? own.length : episode.last() + 1;
            // A rise that has ended may have become the new normal.
            if (episode.sudden()
                ? end - episode.first() < Episodes.LONGEST_DAYS * grid.slotsADay()
                : episode.ongoing()) {
              System.arraycopy(
                  episodes.expected, episode.first(), own, episode.first(), end - episode.first());
            }
          }
          Arrays.setAll(rates, slot -> rates[slot] + own[slot]);
        });
    SortedMap<LocalDate, DoubleSummaryStatistics> slots = new TreeMap<>();
    for (int slot = Math.max(0, grid.size() - LEARNED_DAYS * grid.slotsADay());
        slot < grid.size();
        slot++) {
      if (!Double.isNaN(rates[slot]) && !history.tracks.isEmpty()) {
        slots
            .computeIfAbsent(books.day(grid.begin(slot)), day -> new DoubleSummaryStatistics())
            .accept(rates[slot]);
      }
    }
    Predicate<DoubleSummaryStatistics> whole = day -> day.getCount() >= 0.9 * grid.slotsADay();
    if (slots.values().stream().anyMatch(whole)) {
      slots.values().removeIf(whole.negate());
    }
    SortedMap<LocalDate, Double> days = new TreeMap<>();
    slots.forEach(
        (day, known) -> days.put(day, known.getAverage() * grid.share(Duration.ofDays(1))));
    return days;
  }

  private double ongoingExcessADay() {
    double sum = 0;
    for (Map.Entry<String, Episodes> ofType : history.episodes.entrySet()) {
      Episodes episodes = ofType.getValue();
      double[] rates = requireNonNull(history.tracks.get(ofType.getKey())).rates();
      for (Episodes.Episode episode : episodes.found) {
        int recent = episode.sudden() ? 2 : grid.slotsADay();
        sum +=
            IntStream.rangeClosed(
                    Math.max(episode.first(), episode.last() - recent + 1), episode.last())
                .mapToDouble(slot -> rates[slot] - episodes.expected[slot])
                .filter(excess -> episode.ongoing() && Double.isFinite(excess))
                .average()
                .orElse(0);
      }
    }
    return sum * grid.share(Duration.ofDays(1));
  }

  /** How much dearer the latest usage is at that time, by prices that are already announced. */
  private double priceFactor(Instant time) {
    Timeline timeline = history.timeline;
    Tariff now = books.tariffAhead(timeline.scope, history.ratedUntil());
    Tariff then = books.tariffAhead(timeline.scope, time);
    if (time.isBefore(history.ratedUntil()) || then.equals(now)) {
      return 1;
    }
    double before = 0;
    double after = 0;
    for (Map.Entry<String, @Nullable Total[]> ofType : timeline.totals.entrySet()) {
      String type = ofType.getKey();
      int last = timeline.periods.size() - 1;
      List<Point> points =
          samples.computeIfAbsent(type, unused -> timeline.points(books, type, last));
      before += History.cost(now, type, points);
      after += History.cost(then, type, points);
    }
    return before > 0 ? after / before : 1;
  }
}
