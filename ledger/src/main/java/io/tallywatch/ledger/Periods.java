package io.tallywatch.ledger;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Scope;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Finds and takes out a scope's stored periods, within one transaction. */
final class Periods {
  private static final String ENTRIES =
      " FROM tallywatch_entries WHERE scope = ? AND begin_us >= ? AND begin_us < ? AND in_period = 1";
  private static final String KEPT =
      "scope, begin_us, end_us, type, unit, currency, basis_id, qty, price, point_count";

  private Periods() {}

  /** The period that holds {@code time}, or else the first one after it. */
  static Optional<Period> firstEndingAfter(Session session, String scope, Instant time)
      throws SQLException {
    return session.first(
        "SELECT begin_us, end_us FROM tallywatch_periods WHERE scope = ? AND end_us > ? ORDER BY end_us LIMIT 1",
        row -> Stored.period(row, 1),
        scope,
        time);
  }

  static void keepLengths(Session session, List<Period> periods) throws SQLException {
    for (long length : periods.stream().map(Periods::micros).distinct().toList()) {
      session.update("REPLACE INTO tallywatch_lengths (length_us) VALUES (?)", length);
    }
  }

  private static long micros(Period period) {
    return TimeUnit.MICROSECONDS.convert(period.length());
  }

  /** A time after which no period ends that begins before {@code time}. */
  static long latestEnd(Session session, Instant time) throws SQLException {
    long from = Stored.microsRoundedUp(time);
    long longest = session.number("SELECT MAX(length_us) FROM tallywatch_lengths");
    return from > Long.MAX_VALUE - longest ? Long.MAX_VALUE : from + longest;
  }

  /** Takes out the periods within {@code range}, whose bounds cut none, and keeps their totals. */
  static void takeOut(Session session, String scope, Period range, Instant now, String reason)
      throws SQLException {
    long replacedId = session.lastId("tallywatch_replaced");
    Session.Batch keep =
        session.batch(
            "INSERT INTO tallywatch_replaced (id, at_us, reason, "
                + KEPT
                + ") SELECT ?, ?, ?, "
                + KEPT
                + " FROM tallywatch_entries WHERE id = ?");
    List<Long> ids = entryIds(session, scope, range);
    for (long id : ids) {
      keep.add(++replacedId, now, reason, id);
    }
    keep.flush();
    delete(session, scope, range, ids);
  }

  /** As {@link #takeOut}, but keeps nothing. */
  static void delete(Session session, String scope, Period range) throws SQLException {
    delete(session, scope, range, entryIds(session, scope, range));
  }

  private static void delete(Session session, String scope, Period range, List<Long> entryIds)
      throws SQLException {
    Object[] bounds = {scope, range.begin(), range.end()};
    session.updateEach("DELETE FROM tallywatch_points WHERE entry_id = ?", entryIds);
    session.update("DELETE" + ENTRIES, bounds);
    session.update(
        "DELETE FROM tallywatch_doubts WHERE scope = ? AND begin_us >= ? AND begin_us < ?", bounds);
    session.update(
        "DELETE FROM tallywatch_periods WHERE scope = ? AND end_us > ? AND end_us <= ?", bounds);
  }

  private static List<Long> entryIds(Session session, String scope, Period range)
      throws SQLException {
    return session.list(
        "SELECT id" + ENTRIES + " ORDER BY begin_us, id",
        row -> row.getLong(1),
        scope,
        range.begin(),
        range.end());
  }

  /** The scope, moved past any stored periods that its {@code next} lies in. */
  static Scope settle(Session session, Scope scope) throws SQLException {
    Scope settled = scope;
    for (Instant next = settled.next(); next != null; next = settled.next()) {
      Period stored = firstEndingAfter(session, scope.id(), next).orElse(null);
      if (stored == null || stored.begin().isAfter(next)) {
        break;
      }
      settled = ScopeRows.moved(settled, stored.begin(), stored.end());
    }
    return settled;
  }
}
