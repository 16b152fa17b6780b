package io.tallywatch.ledger;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Doubt;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.Entry;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stores rated periods and moves their scopes on, within one transaction. */
final class PeriodWriter {
  private final Session session;
  private final Instant now;
  private final Bases bases;
  private final EntryWriter entries;
  private final Session.Batch rows;
  private final Session.Batch doubts;
  private final Map<String, Scope> scopes;
  private final Map<String, Scope> moved = new HashMap<>();

  /** The scopes that have rows waiting in a batch. */
  private final Set<String> unflushed = new HashSet<>();

  /** For each scope, a time after which no period ends; it spares a catch-up its look-ups. */
  private final Map<String, Instant> clearFrom = new HashMap<>();

  private final List<RatedPeriod> stored = new ArrayList<>();

  PeriodWriter(Session session, ResourceIds resources, List<RatedPeriod> periods)
      throws SQLException {
    this.session = session;
    now = Instant.now();
    bases = new Bases(session);
    entries = new EntryWriter(session, resources, bases, now);
    rows =
        session.insert(
            "tallywatch_periods",
            "scope, begin_us, end_us, basis_id, point_count, discarded, stored_us");
    doubts = Doubts.inserts(session);
    scopes = ScopeRows.find(session, periods.stream().map(RatedPeriod::scope).toList());
  }

  boolean isNext(RatedPeriod rated) {
    Scope scope = scopes.get(rated.scope());
    return scope != null && scope.active() && rated.period().begin().equals(scope.next());
  }

  /**
   * Stores the period unless it overlaps.
   *
   * @param reason if not null, a stored period with the same bounds gives way
   */
  void store(RatedPeriod rated, @Nullable String reason) throws SQLException {
    Scope scope = ScopeRows.require(scopes, rated.scope());
    Period period = rated.period();
    Period neighbour = firstEndingAfter(scope.id(), period.begin());
    if (reason != null && period.equals(neighbour)) {
      Periods.takeOut(session, scope.id(), period, now, reason);
    } else if (neighbour != null && neighbour.begin().isBefore(period.end())) {
      return;
    }
    insert(rated);
    if (neighbour == null) {
      clearFrom.put(scope.id(), period.end());
    }
    Instant next = scope.next();
    if (next != null && !next.isBefore(period.begin()) && next.isBefore(period.end())) {
      scope = ScopeRows.moved(scope, period.begin(), period.end());
      if (neighbour != null && !neighbour.begin().isAfter(period.end())) {
        flush();
        scope = Periods.settle(session, scope);
      }
      scopes.put(scope.id(), scope);
      moved.put(scope.id(), scope);
    }
  }

  /** Returns the periods that were stored. */
  List<RatedPeriod> finish() throws SQLException {
    flush();
    ScopeRows.update(session, moved.values());
    Periods.keepLengths(session, stored.stream().map(RatedPeriod::period).toList());
    return stored;
  }

  private @Nullable Period firstEndingAfter(String scope, Instant time) throws SQLException {
    if (!time.isBefore(clearFrom.getOrDefault(scope, Instant.MAX))) {
      return null;
    }
    if (unflushed.contains(scope)) {
      flush();
    }
    return Periods.firstEndingAfter(session, scope, time).orElse(null);
  }

  private void insert(RatedPeriod rated) throws SQLException {
    Period period = rated.period();
    long points = 0;
    for (Entry entry : rated.entries()) {
      if (!rated.scope().equals(entry.scope())
          || entry.period().begin().isBefore(period.begin())
          || entry.period().end().isAfter(period.end())) {
        throw Stored.refuse(
            "an entry of scope '%s' for %s is no part of the period %s of scope '%s'"
                .formatted(entry.scope(), entry.period(), period, rated.scope()));
      }
      entries.add(entry, true);
      points += entry.points().size();
    }
    rows.add(
        rated.scope(),
        Stored.exact(period.begin()),
        Stored.exact(period.end()),
        bases.id(rated.basis()),
        points,
        rated.discarded(),
        now);
    for (Doubt doubt : rated.doubts()) {
      Doubts.add(doubts, doubt);
    }
    unflushed.add(rated.scope());
    stored.add(rated);
  }

  private void flush() throws SQLException {
    entries.flush();
    rows.flush();
    doubts.flush();
    unflushed.clear();
  }
}
