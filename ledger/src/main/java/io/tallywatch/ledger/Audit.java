package io.tallywatch.ledger;

import static java.util.Objects.requireNonNull;

import io.tallywatch.core.internal.Sha256;
import io.tallywatch.ledger.EntryPages.Head;
import io.tallywatch.ledger.PointArrays.Raw;
import io.tallywatch.rating.ledger.Selection;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks for damage. SQLite has no checksums, so a changed digit shows only in the sums. */
final class Audit {
  private Audit() {}

  /** Throws at the first fault. */
  static boolean run(Session session, Dialect dialect) throws SQLException {
    if (dialect instanceof SqliteDialect
        && !session
            .list("PRAGMA integrity_check(1)", row -> row.getString(1))
            .equals(List.of("ok"))) {
      throw Stored.damaged("the file fails SQLite's integrity check");
    }
    expect(
        session
            .list(dialect.tables(), row -> row.getString(1))
            .containsAll(Transfer.tablesOf(Migrations.version(session, dialect))),
        "a table is missing");
    session.each(
        "SELECT id, body FROM tallywatch_documents",
        row ->
            expect(
                SqlLedger.documentId(row.getString(2)).equals(row.getString(1)),
                "a document has changed"));
    MessageDigest sha256 = Sha256.newDigest();
    session.each(
        "SELECT fingerprint, labels FROM tallywatch_resources",
        row ->
            expect(
                ResourceJson.fingerprint(ResourceJson.read(row.getString(2)), sha256)
                    == row.getLong(1),
                "a resource's labels have changed"));
    expect(
        session.number("SELECT SUM(point_count) FROM tallywatch_periods")
            == session.number(
                "SELECT SUM(point_count) FROM tallywatch_entries WHERE in_period = 1"),
        "its periods and its entries count different points");
    checkTotals(session);
    return true;
  }

  private static void checkTotals(Session session) throws SQLException {
    Map<Long, Sum> sums = new HashMap<>();
    PointReader<Boolean> reader =
        new PointReader<>(
            session,
            resource -> true,
            json -> 64,
            (head, points, resources) -> {
              Sum sum = new Sum();
              for (Raw point : points) {
                Boolean unused = resources.apply(point); // Throws if the resource is missing.
                sum.addPoint(point.qty(), point.price(), point.priced());
              }
              sums.put(head.id(), sum);
            });
    EntryPages pages = new EntryPages(session, Selection.of(Instant.MIN, Instant.MAX), "1 = 1");
    for (Head head = pages.next(); head != null; head = pages.next()) {
      reader.add(head);
      compare(session, sums);
    }
    reader.flush();
    compare(session, sums);
  }

  private static void compare(Session session, Map<Long, Sum> sums) throws SQLException {
    session.eachIn(
        "SELECT id, qty, price, unpriced FROM tallywatch_entries WHERE id IN (?)",
        sums.keySet(),
        row -> {
          Sum sum = requireNonNull(sums.get(row.getLong(1)));
          expect(
              sum.qty.compareTo(Stored.decimal(row, 2)) == 0
                  && sum.price.compareTo(Stored.decimal(row, 3)) == 0
                  && sum.unpriced == row.getLong(4),
              "the points of entry " + row.getLong(1) + " do not add up to its totals");
        });
    sums.clear();
  }

  private static void expect(boolean sound, String problem) {
    if (!sound) {
      throw Stored.damaged(problem);
    }
  }
}
