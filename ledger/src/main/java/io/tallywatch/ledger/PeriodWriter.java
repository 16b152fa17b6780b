package io.tallywatch.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Closing;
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
  private final ClosedMonths months;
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
    months = new ClosedMonths(session);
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
    boolean replaces = reason != null && period.equals(neighbour);
    if (!replaces && neighbour != null && neighbour.begin().isBefore(period.end())) {
      return;
    }
    Closing month = months.holding(period.begin()).orElse(null);
    if (month != null) {
      adjust(rated, scope, month, requireNonNullElse(reason, "rated late"));
    } else if (replaces) {
      Periods.takeOut(session, scope.id(), period, now, requireNonNull(reason));
    }
    if (month == null) {
      insert(rated);
    } else if (!replaces) {
      insert(new RatedPeriod(scope.id(), period, rated.basis(), List.of(), rated.discarded()));
    }
    stored.add(rated);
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

  /** Once retention has been at a month, nobody knows what was billed, and nothing is added. */
  private void adjust(RatedPeriod rated, Scope scope, Closing month, String reason)
      throws SQLException {
    if (!months.hasExpired(month)) {
      for (Entry entry : new Adjustments(session, months).ofRated(rated, scope, month, reason)) {
        entries.add(entry, false);
      }
    }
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
  }

  private void flush() throws SQLException {
    entries.flush();
    rows.flush();
    doubts.flush();
    unflushed.clear();
  }
}
