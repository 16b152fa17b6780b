package io.tallywatch.ledger;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.store.Closing;
import io.tallywatch.rating.internal.store.Closings;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.Entry;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns what is rated or posted for a closed month into entries of the open one. */
final class Adjustments {
  private record Kind(String type, String unit, String currency) {}

  private final Session session;
  private final ClosedMonths months;

  Adjustments(Session session, ClosedMonths months) {
    this.session = session;
    this.months = months;
  }

  /** The entry itself, unless its month is closed. */
  Entry ofPosted(Entry entry) {
    return months.holding(entry.period().begin()).map(month -> moved(entry, month)).orElse(entry);
  }

  /** What the period comes to now, less all that has been billed for it. Notes that as billed. */
  List<Entry> ofRated(RatedPeriod rated, Scope scope, Closing month, String reason)
      throws SQLException {
    Period period = rated.period();
    Map<Kind, Sum> owed = new LinkedHashMap<>();
    for (Entry entry : rated.entries()) {
      Sum sum =
          owed.computeIfAbsent(
              new Kind(entry.type(), entry.unit(), entry.currency()), kind -> new Sum());
      entry.points().forEach(point -> sum.addPoint(point.qty(), point.price(), true));
    }
    for (String billed : List.of("entries WHERE in_period = 1 AND", "adjustments WHERE")) {
      session.each(
          "SELECT type, unit, currency, qty, price FROM tallywatch_"
              + billed
              + " scope = ? AND begin_us >= ? AND begin_us < ?",
          row ->
              owed.computeIfAbsent(
                      new Kind(row.getString(1), row.getString(2), row.getString(3)),
                      kind -> new Sum())
                  .add(Stored.decimal(row, 4).negate(), Stored.decimal(row, 5).negate(), 0, 0),
          scope.id(),
          period.begin(),
          period.end());
    }
    owed.values().removeIf(sum -> sum.qty.signum() == 0 && sum.price.signum() == 0);
    Session.Batch rows =
        session.insert(
            "tallywatch_adjustments",
            "scope, begin_us, type, unit, currency, qty, price, reason, at_us");
    Resource whose = new Resource(Map.of(scope.key(), scope.id()), Map.of("reason", reason));
    List<Entry> entries = new ArrayList<>();
    for (Map.Entry<Kind, Sum> one : owed.entrySet()) {
      Kind kind = one.getKey();
      Sum sum = one.getValue();
      rows.add(
          scope.id(),
          period.begin(),
          kind.type,
          kind.unit,
          kind.currency,
          sum.qty.toString(),
          sum.price.toString(),
          reason,
          Instant.now());
      List<Point> points = List.of(new Point(whose, sum.qty, sum.price, true));
      entries.add(
          moved(
              new Entry(
                  scope.id(),
                  period,
                  kind.type,
                  kind.unit,
                  kind.currency,
                  Entry.Origin.RATED,
                  null,
                  null,
                  points),
              month));
    }
    rows.flush();
    return entries;
  }

  private Entry moved(Entry entry, Closing month) {
    List<Point> points = new ArrayList<>();
    for (Point point : entry.points()) {
      Map<String, String> groupby = new LinkedHashMap<>(point.resource().groupby());
      groupby.put(Closings.MONTH_LABEL, month.month().toString());
      groupby.put(Closings.TYPE_LABEL, entry.type());
      groupby.put("adjusted_begin", entry.period().begin().toString());
      Resource resource = new Resource(groupby, point.resource().metadata());
      points.add(new Point(resource, point.qty(), point.price(), point.priced()));
    }
    Instant open = months.openAfter(month);
    return new Entry(
        entry.scope(),
        Period.of(open, entry.period().length()),
        Closings.ADJUSTMENT,
        entry.unit(),
        entry.currency(),
        Entry.Origin.ADJUSTMENT,
        LocalDate.ofInstant(open, month.zone()),
        null,
        points);
  }
}
