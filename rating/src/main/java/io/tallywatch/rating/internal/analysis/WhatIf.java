package io.tallywatch.rating.internal.analysis;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNullElse;

import io.tallywatch.rating.Point;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Selection;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stored usage under another price list.
 *
 * @param total the sum of the lines, with no scope or type
 * @param lines one for each scope and type, the largest difference first
 */
public record WhatIf(String currency, Line total, List<Line> lines) {
  /** {@code unpriced} counts the points that no price of the other list fits. */
  public record Line(
      String scope,
      String type,
      BigDecimal stored,
      BigDecimal other,
      BigDecimal difference,
      long unpriced) {
    private Line plus(Line more) {
      return new Line(
          scope,
          type,
          stored.add(more.stored),
          other.add(more.other),
          difference.add(more.difference),
          unpriced + more.unpriced);
    }
  }

  /**
   * The list alone prices the types that it names. Other types, and posted points, cost the same.
   */
  public static WhatIf of(Books books, Selection selection, PriceList list) {
    Set<String> named =
        list.prices().stream().map(PriceList.Price::meter).collect(Collectors.toSet());
    OneCurrency currency = new OneCurrency(books);
    currency.add(list.currency());
    RuleBook noRules = RuleBook.empty();
    Map<List<String>, Line> lines = new LinkedHashMap<>();
    books.scan(
        selection,
        entry -> {
          currency.add(entry.currency());
          boolean measured =
              entry.origin() == Entry.Origin.RATED || entry.origin() == Entry.Origin.IMPORTED;
          Tariff tariff =
              measured && named.contains(entry.type())
                  ? Tariff.of(noRules, list, entry.scope(), entry.period().begin(), entry.day())
                  : null;
          Line line = line(entry, tariff);
          lines.merge(List.of(line.scope, line.type), line, Line::plus);
        });
    return new WhatIf(
        currency.get(),
        lines.values().stream().reduce(new Line("", "", ZERO, ZERO, ZERO, 0), Line::plus),
        lines.values().stream()
            .sorted(Comparator.comparing((Line line) -> line.difference.abs()).reversed())
            .toList());
  }

  private static Line line(Entry entry, @Nullable Tariff tariff) {
    BigDecimal stored = ZERO;
    BigDecimal other = ZERO;
    long unpriced = 0;
    for (Point point : entry.points()) {
      Point again = tariff == null ? point : Books.price(tariff, entry.type(), point);
      stored = stored.add(point.price());
      other = other.add(again.price());
      unpriced += tariff != null && !again.priced() && point.qty().signum() != 0 ? 1 : 0;
    }
    return new Line(
        requireNonNullElse(entry.scope(), ""),
        entry.type(),
        stored,
        other,
        other.subtract(stored),
        unpriced);
  }
}
