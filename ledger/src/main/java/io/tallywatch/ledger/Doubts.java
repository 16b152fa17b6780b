package io.tallywatch.ledger;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Doubt;
import io.tallywatch.rating.ledger.Selection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The rows of {@code tallywatch_doubts}. */
final class Doubts {
  private static final String COLUMNS =
      "scope, begin_us, end_us, type, kind, series_count, example";
  private static final int MAX_EXAMPLE = 500;

  private Doubts() {}

  static Session.Batch inserts(Session session) {
    return session.insert("tallywatch_doubts", COLUMNS);
  }

  static void add(Session.Batch rows, Doubt doubt) throws SQLException {
    StringBuilder example = new StringBuilder();
    doubt.example().codePoints().limit(MAX_EXAMPLE).forEach(example::appendCodePoint);
    rows.add(
        doubt.scope(),
        doubt.period().begin(),
        doubt.period().end(),
        Stored.name("type", doubt.type()),
        doubt.kind().name().toLowerCase(Locale.ROOT),
        doubt.series(),
        example.toString());
  }

  static List<Doubt> read(Session session, String scope, Period range) throws SQLException {
    Where where = Where.of(Selection.of(range.begin(), range.end()).withScopes(Set.of(scope)));
    return session.list(
        "SELECT "
            + COLUMNS
            + " FROM tallywatch_doubts"
            + where.sql()
            + " ORDER BY begin_us, type, kind",
        row ->
            new Doubt(
                row.getString(1),
                Stored.period(row, 2),
                row.getString(4),
                Doubt.Kind.valueOf(row.getString(5).toUpperCase(Locale.ROOT)),
                row.getLong(6),
                row.getString(7)),
        where.array());
  }
}
