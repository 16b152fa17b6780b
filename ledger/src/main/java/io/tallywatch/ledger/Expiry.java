package io.tallywatch.ledger;

import io.tallywatch.rating.Period;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** Deletes old rated data, so little in one transaction that no other writer waits long. */
final class Expiry {
  private static final String SOME = " LIMIT 200";
  private static final String ENDED = "begin_us < ? AND end_us <= ?";

  private record Old(String scope, Period period) {}

  private Expiry() {}

  /** Returns how many periods, posted entries and replaced totals it deleted. */
  static int some(Session session, Instant cutoff) throws SQLException {
    List<Old> periods =
        session.list(
            "SELECT scope, begin_us, end_us FROM tallywatch_periods WHERE end_us <= ? ORDER BY end_us"
                + SOME,
            row -> new Old(row.getString(1), Stored.period(row, 2)),
            cutoff);
    for (Old old : periods) {
      Periods.delete(session, old.scope, old.period);
      session.update(
          "UPDATE tallywatch_closings SET expired = 1 WHERE begin_us <= ? AND end_us > ?",
          old.period.begin(),
          old.period.begin());
    }
    // Last, since the search for them would walk through the entries of every old period.
    return periods.isEmpty() ? posted(session, cutoff) + replaced(session, cutoff) : periods.size();
  }

  private static int posted(Session session, Instant cutoff) throws SQLException {
    List<Long> ids = ids(session, "tallywatch_entries WHERE in_period = 0 AND " + ENDED, cutoff);
    session.updateEach("DELETE FROM tallywatch_points WHERE entry_id = ?", ids);
    session.updateEach("DELETE FROM tallywatch_entries WHERE id = ?", ids);
    return ids.size();
  }

  private static int replaced(Session session, Instant cutoff) throws SQLException {
    List<Long> ids = ids(session, "tallywatch_replaced WHERE " + ENDED, cutoff);
    session.updateEach("DELETE FROM tallywatch_replaced WHERE id = ?", ids);
    return ids.size();
  }

  private static List<Long> ids(Session session, String from, Instant cutoff) throws SQLException {
    return session.list("SELECT id FROM " + from + SOME, row -> row.getLong(1), cutoff, cutoff);
  }
}
