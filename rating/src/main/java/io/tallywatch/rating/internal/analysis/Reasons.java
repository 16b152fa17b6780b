package io.tallywatch.rating.internal.analysis;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.QueryMeter;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.ledger.Basis;
import io.tallywatch.rating.ledger.Entry;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules that priced one rated entry. */
public final class Reasons {
  private final Entry entry;
  private final Tariff whole;
  private final Tariff hashmap;

  /** The price list alone, by the begin of each piece that was measured by itself. */
  private final Map<String, Tariff> pieces = new LinkedHashMap<>();

  public Reasons(Archive archive, Basis basis, Entry entry, ZoneId zone) {
    this.entry = entry;
    PriceList prices = archive.priceList(basis);
    whole = tariff(archive.book(basis), prices, entry.period().begin());
    hashmap = tariff(archive.book(basis), null, entry.period().begin());
    if (prices != null && archive.meter(entry).orElse(null) instanceof QueryMeter) {
      for (Period piece : prices.split(entry.period())) {
        pieces.put(
            DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(piece.begin().atZone(zone)),
            tariff(RuleBook.empty(), prices, piece.begin()));
      }
    }
  }

  private Tariff tariff(RuleBook book, @Nullable PriceList prices, Instant begin) {
    return Tariff.of(book, prices, entry.scope(), begin, entry.day());
  }

  /** One line for each rule. */
  public List<String> of(Point point) {
    if (!changesMidway(point)) {
      return whole.explain(entry.type(), point);
    }
    List<String> lines = new ArrayList<>(hashmap.explain(entry.type(), point));
    pieces.forEach(
        (begin, tariff) -> {
          List<String> listed = tariff.explain(entry.type(), point);
          lines.add("from %s, %s".formatted(begin, listed.isEmpty() ? "no price" : listed.get(0)));
        });
    return lines;
  }

  /** Whether they give another price. Unknown for pieces, whose quantities are stored as one. */
  public boolean contradict(Point point) {
    return !changesMidway(point)
        && Books.price(whole, entry.type(), point).price().compareTo(point.price()) != 0;
  }

  private boolean changesMidway(Point point) {
    return pieces.size() > 1
        && pieces.values().stream().map(one -> one.explain(entry.type(), point)).distinct().count()
            > 1;
  }
}
