package io.tallywatch.ledger;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Closing;
import io.tallywatch.rating.internal.store.Closings;
import io.tallywatch.rating.internal.store.StatementLine;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Grouping.Column;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.sql.SQLException;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

final class SqlClosings implements Closings {
  private static final String LINE =
      "scope, adjusts, type, unit, currency, qty, exact_price, amount";
  private static final List<Grouping> KEYS =
      List.of(Column.SCOPE, Column.CURRENCY, Column.UNIT, Column.TYPE);

  private final Database database;

  SqlClosings(Database database) {
    this.database = database;
  }

  @Override
  public List<Closing> all() {
    return database.read(session -> new ClosedMonths(session).all());
  }

  @Override
  public Closing close(Closing wanted, String currency) {
    return database.write(
        session -> {
          ClosedMonths months = new ClosedMonths(session);
          YearMonth month = wanted.month();
          Optional<Closing> done = months.find(month);
          if (done.isPresent()) {
            return done.get();
          }
          // Closed neighbours give the bounds, so that a change of zone bills no hour twice or
          // never.
          Period range =
              new Period(
                  months
                      .find(month.minusMonths(1))
                      .map(one -> one.range().end())
                      .orElse(wanted.range().begin()),
                  months
                      .find(month.plusMonths(1))
                      .map(one -> one.range().begin())
                      .orElse(wanted.range().end()));
          session
              .insert(
                  "tallywatch_closings",
                  "month, begin_us, end_us, zone, issuer, closed_us, expired")
              .add(
                  month.toString(),
                  range.begin(),
                  range.end(),
                  wanted.zone().getId(),
                  wanted.issuer(),
                  wanted.closed(),
                  0)
              .flush();
          Session.Batch rows =
              session.insert("tallywatch_statement_lines", "month, ordinal, " + LINE);
          int ordinal = 0;
          for (StatementLine line : draft(session, range, currency)) {
            rows.add(
                month.toString(),
                ordinal++,
                line.scope(),
                line.adjusts(),
                line.type(),
                line.unit(),
                line.currency(),
                line.qty().toString(),
                line.exact().toString(),
                line.amount().toString());
          }
          rows.flush();
          return new ClosedMonths(session).find(month).orElseThrow();
        });
  }

  @Override
  public List<StatementLine> draft(Period range, String currency) {
    return database.read(session -> draft(session, range, currency));
  }

  private static List<StatementLine> draft(Session session, Period range, String currency)
      throws SQLException {
    Selection all = Selection.of(range.begin(), range.end());
    List<Grouping> labelled = new ArrayList<>(KEYS);
    labelled.add(new Grouping.Label(MONTH_LABEL, false));
    labelled.add(new Grouping.Label(TYPE_LABEL, false));
    List<Total> totals = new ArrayList<>(new Summary(all, KEYS).run(session));
    totals.removeIf(total -> total.key().get(3).equals(ADJUSTMENT));
    totals.addAll(new Summary(all.withTypes(Set.of(ADJUSTMENT)), labelled).run(session));
    Map<String[], Sum> sums = new TreeMap<>(Arrays::compare);
    for (Total total : totals) {
      List<String> key = total.key();
      boolean adjusts = key.size() > KEYS.size() && !key.get(4).isEmpty();
      String[] line = {
        key.get(0),
        key.get(1).isEmpty() ? currency : key.get(1),
        adjusts ? key.get(4) : "",
        key.get(adjusts ? 5 : 3),
        key.get(2)
      };
      sums.computeIfAbsent(line, absent -> new Sum()).add(total.qty(), total.price(), 0, 0);
    }
    List<StatementLine> lines = new ArrayList<>();
    sums.forEach(
        (key, sum) ->
            lines.add(
                new StatementLine(
                    key[0],
                    key[2],
                    key[3],
                    key[4],
                    key[1],
                    sum.qty,
                    sum.price,
                    StatementLine.round(sum.price, key[1]))));
    return lines;
  }

  @Override
  public List<StatementLine> lines(YearMonth month) {
    return database.read(
        session ->
            session.list(
                "SELECT "
                    + LINE
                    + " FROM tallywatch_statement_lines WHERE month = ? ORDER BY ordinal",
                row ->
                    new StatementLine(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        Stored.decimal(row, 6),
                        Stored.decimal(row, 7),
                        Stored.decimal(row, 8)),
                month.toString()));
  }
}
