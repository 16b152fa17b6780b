package io.tallywatch.rating.internal.analysis;

import static java.math.BigDecimal.ZERO;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Cost over time, by scope or by type.
 *
 * @param times where each hour, day or month begins
 * @param groups the costliest first
 */
public record Spend(
    String currency, String step, BigDecimal total, List<Instant> times, List<Group> groups) {
  private static final Duration LONGEST = Duration.ofDays(3660);

  /** One scope or type, with a cost for each of the times. */
  public record Group(String name, BigDecimal total, List<BigDecimal> costs) {}

  /** The step follows the range's length. */
  public static Spend of(Books books, Selection selection, Grouping.Column by) {
    Duration length = Duration.between(selection.from(), selection.to());
    if (length.compareTo(LONGEST) > 0) {
      throw new TallywatchException(
          ErrorKind.LIMIT_EXCEEDED, "the range is over ten years long; choose a shorter one");
    }
    String step =
        length.toDays() > 92
            ? "month"
            : length.toDays() > 3 || books.period().toHours() > 1 ? "day" : "hour";
    List<Instant> times =
        Stream.iterate(
                selection.from(),
                time -> time.isBefore(selection.to()),
                time -> next(books, time, step))
            .toList();
    OneCurrency currency = new OneCurrency(books);
    Map<String, List<BigDecimal>> costs = new TreeMap<>();
    for (int i = 0; i < times.size(); i++) {
      Instant end = i + 1 < times.size() ? times.get(i + 1) : selection.to();
      Selection part =
          new Selection(
              times.get(i), end, selection.scopes(), selection.types(), selection.labels());
      for (Total total : books.ledger().summarize(part, List.of(by, Grouping.Column.CURRENCY))) {
        currency.add(total.key().get(1));
        List<BigDecimal> own =
            costs.computeIfAbsent(
                total.key().get(0),
                name -> new ArrayList<>(Collections.nCopies(times.size(), ZERO)));
        own.set(i, own.get(i).add(total.price()));
      }
    }
    List<Group> groups =
        costs.entrySet().stream()
            .map(
                one ->
                    new Group(
                        one.getKey(),
                        one.getValue().stream().reduce(ZERO, BigDecimal::add),
                        one.getValue()))
            .sorted(Comparator.comparing(Group::total).reversed())
            .toList();
    return new Spend(
        currency.get(),
        step,
        groups.stream().map(Group::total).reduce(ZERO, BigDecimal::add),
        times,
        groups);
  }

  private static Instant next(Books books, Instant time, String step) {
    return switch (step) {
      case "hour" ->
          time.atZone(books.zone()).truncatedTo(ChronoUnit.HOURS).plusHours(1).toInstant();
      case "day" -> books.startOf(books.day(time).plusDays(1));
      default -> books.startOf(books.day(time).withDayOfMonth(1).plusMonths(1));
    };
  }
}
