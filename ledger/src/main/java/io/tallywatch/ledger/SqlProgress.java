package io.tallywatch.ledger;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Progress;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.internal.store.Task;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

final class SqlProgress implements Progress {
  private static final String TASK_COLUMNS =
      "id, scope, start_us, end_us, reason, current_us, next_us";

  private final Database database;

  SqlProgress(Database database) {
    this.database = database;
  }

  @Override
  public List<Scope> scopes() {
    return database.read(ScopeRows::all);
  }

  @Override
  public int addScopes(List<Scope> scopes) {
    return database.write(
        session -> {
          Map<String, Scope> known =
              ScopeRows.find(session, scopes.stream().map(Scope::id).toList());
          Map<String, Scope> added = new HashMap<>();
          Map<String, Scope> changed = new HashMap<>();
          for (Scope given : scopes) {
            Scope old = known.get(given.id());
            if (old == null || (old.next() == null && given.next() != null)) {
              Scope scope =
                  Periods.settle(
                      session,
                      old == null ? given : ScopeRows.moved(old, given.last(), given.next()));
              known.put(scope.id(), scope);
              (old == null || added.containsKey(scope.id()) ? added : changed)
                  .put(scope.id(), scope);
            }
          }
          ScopeRows.insert(session, added.values());
          ScopeRows.update(session, changed.values());
          return added.size() + changed.size();
        });
  }

  @Override
  public Optional<Scope> describe(String scope, UnaryOperator<Scope> change) {
    return database.write(
        session -> {
          Scope old = ScopeRows.find(session, List.of(scope)).get(scope);
          if (old == null) {
            return Optional.empty();
          }
          Scope wanted = change.apply(old);
          Instant toggled = Stored.time(Stored.micros(wanted.toggled()));
          Scope described =
              new Scope(
                  scope,
                  wanted.key(),
                  wanted.fetcher(),
                  wanted.collector(),
                  wanted.active(),
                  toggled,
                  old.last(),
                  old.next());
          ScopeRows.update(session, List.of(described));
          return Optional.of(described);
        });
  }

  @Override
  public void reset(String scope, Instant time, Duration period) {
    database.write(
        session -> {
          Scope old = ScopeRows.require(ScopeRows.find(session, List.of(scope)), scope);
          Instant next =
              holding(session, scope, Stored.exact(time)).map(Period::begin).orElse(time);
          ClosedMonths months = new ClosedMonths(session);
          Instant open = months.end();
          if (next.isBefore(open)) {
            Instant last = open.minus(1, ChronoUnit.MICROS);
            months.requireCorrectable(next, last);
            session
                .insert("tallywatch_tasks", TASK_COLUMNS)
                .add(
                    session.lastId("tallywatch_tasks") + 1,
                    scope,
                    next,
                    last,
                    "reset to " + time,
                    null,
                    next)
                .flush();
            next = holding(session, scope, last).map(Period::end).orElse(open);
          }
          Periods.takeOut(
              session, scope, new Period(next, Instant.MAX), Instant.now(), "reset to " + time);
          ScopeRows.update(session, List.of(ScopeRows.moved(old, next.minus(period), next)));
          return true;
        });
  }

  private static Optional<Period> holding(Session session, String scope, Instant time)
      throws SQLException {
    return Periods.firstEndingAfter(session, scope, time).filter(one -> !one.begin().isAfter(time));
  }

  @Override
  public Map<String, Instant> listedUntil() {
    return database.read(
        session -> {
          Map<String, Instant> times = new HashMap<>();
          session.each(
              "SELECT id, listed_until_us FROM tallywatch_scopes WHERE listed_until_us IS NOT NULL",
              row -> times.put(row.getString(1), Stored.time(row, 2)));
          return times;
        });
  }

  @Override
  public void listUntil(Set<String> scopes, Instant time) {
    database.write(
        session -> {
          Session.Batch rows =
              session.batch("UPDATE tallywatch_scopes SET listed_until_us = ? WHERE id = ?");
          for (String scope : scopes) {
            if (Stored.isName(scope)) {
              rows.add(time, scope);
            }
          }
          rows.flush();
          return true;
        });
  }

  @Override
  public List<Task> tasks() {
    return database.read(session -> tasks(session, ""));
  }

  @Override
  public void addTasks(List<String> scopes, Instant start, Instant end, String reason) {
    if (end.isBefore(start)) {
      throw Stored.refuse(
          "a reprocessing cannot end before it starts, got %s to %s".formatted(start, end));
    }
    Set<String> distinct = new LinkedHashSet<>(scopes);
    database.write(
        session -> {
          new ClosedMonths(session).requireCorrectable(start, end);
          for (Task open :
              tasks(
                  session,
                  " WHERE next_us <= end_us AND start_us <= ? AND end_us >= ?",
                  end,
                  start)) {
            if (distinct.contains(open.scope())) {
              throw Stored.refuse(
                  "scope '%s' has an unfinished reprocessing from %s to %s; wait for it, or choose a range that does not touch it"
                      .formatted(open.scope(), open.start(), open.end()));
            }
          }
          Map<String, Scope> known = ScopeRows.find(session, scopes);
          long id = session.lastId("tallywatch_tasks");
          Session.Batch rows = session.insert("tallywatch_tasks", TASK_COLUMNS);
          for (String scope : distinct) {
            rows.add(
                ++id,
                ScopeRows.require(known, scope).id(),
                Stored.exact(start),
                end,
                reason,
                null,
                start);
          }
          rows.flush();
          return true;
        });
  }

  private static List<Task> tasks(Session session, String where, Object... values)
      throws SQLException {
    return session.list(
        "SELECT " + TASK_COLUMNS + " FROM tallywatch_tasks" + where + " ORDER BY id",
        row ->
            new Task(
                row.getLong(1),
                row.getString(2),
                Stored.time(row, 3),
                Stored.time(row, 4),
                row.getString(5),
                Stored.optionalTime(row, 6),
                Stored.time(row, 7)),
        values);
  }
}
