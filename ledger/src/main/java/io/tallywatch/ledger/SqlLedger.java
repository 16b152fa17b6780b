package io.tallywatch.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.internal.Sha256;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Closings;
import io.tallywatch.rating.internal.store.Doubt;
import io.tallywatch.rating.internal.store.Imports;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.Marks;
import io.tallywatch.rating.internal.store.Progress;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.internal.store.RuleLog;
import io.tallywatch.rating.internal.store.Task;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Replaced;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.StoredPeriod;
import io.tallywatch.rating.ledger.Total;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

final class SqlLedger implements LedgerStore {
  private final Database database;
  private final ResourceIds resources;

  SqlLedger(Dialect dialect) {
    this(dialect, Runtime.getRuntime().maxMemory() / 4);
  }

  SqlLedger(Dialect dialect, long cacheBytes) {
    database = Migrations.open(dialect);
    resources = new ResourceIds(cacheBytes);
  }

  @Override
  public String place() {
    return database.dialect().place();
  }

  @Override
  public RuleLog rules() {
    return new SqlRuleLog(database);
  }

  @Override
  public Progress progress() {
    return new SqlProgress(database);
  }

  @Override
  public Marks marks() {
    return new SqlMarks(database);
  }

  @Override
  public Closings closings() {
    return new SqlClosings(database);
  }

  @Override
  public Imports imports() {
    return new SqlImports(database, this);
  }

  @Override
  public List<Doubt> doubts(String scope, Period range) {
    return database.read(session -> Doubts.read(session, scope, range));
  }

  static String documentId(String document) {
    return HexFormat.of().formatHex(Sha256.newDigest().digest(document.getBytes(UTF_8)));
  }

  @Override
  public String keep(String document) {
    String id = documentId(document);
    if (document(id).isEmpty()) {
      database.write(
          session ->
              session.update(
                  "REPLACE INTO tallywatch_documents (id, body) VALUES (?, ?)", id, document));
    }
    return id;
  }

  @Override
  public Optional<String> document(String id) {
    return database.read(
        session ->
            session.first(
                "SELECT body FROM tallywatch_documents WHERE id = ?", row -> row.getString(1), id));
  }

  @Override
  public List<RatedPeriod> advance(List<RatedPeriod> periods) {
    return writePoints(session -> store(session, periods, true, null));
  }

  @Override
  public List<RatedPeriod> fill(List<RatedPeriod> periods) {
    return writePoints(session -> store(session, correctable(session, periods), false, null));
  }

  @Override
  public List<RatedPeriod> replace(List<RatedPeriod> periods, String reason) {
    return writePoints(session -> store(session, correctable(session, periods), false, reason));
  }

  private static List<RatedPeriod> correctable(Session session, List<RatedPeriod> periods)
      throws SQLException {
    ClosedMonths months = new ClosedMonths(session);
    periods.forEach(one -> months.requireCorrectable(one.period().begin(), one.period().begin()));
    return periods;
  }

  @Override
  public boolean reprocess(Task task, RatedPeriod rated) {
    Period period = rated.period();
    if (!task.scope().equals(rated.scope()) || !period.end().isAfter(task.next())) {
      throw Stored.refuse(
          "the period %s of scope '%s' would not move task %d on"
              .formatted(period, rated.scope(), task.id()));
    }
    return writePoints(
        session -> {
          String move =
              "UPDATE tallywatch_tasks SET current_us = ?, next_us = ? WHERE id = ? AND next_us = ?";
          if (session.update(move, period.begin(), period.end(), task.id(), task.next()) == 0) {
            return false;
          }
          if (store(session, List.of(rated), false, task.reason()).isEmpty()) {
            throw Stored.refuse(
                "the period %s of scope '%s' overlaps a stored one with other bounds; reset the scope instead"
                    .formatted(period, rated.scope()));
          }
          return true;
        });
  }

  List<RatedPeriod> store(
      Session session, List<RatedPeriod> periods, boolean onlyNext, @Nullable String reason)
      throws SQLException {
    PeriodWriter writer = new PeriodWriter(session, resources, periods);
    for (RatedPeriod period : periods) {
      if (!onlyNext || writer.isNext(period)) {
        writer.store(period, reason);
      }
    }
    return writer.finish();
  }

  @Override
  public void post(List<Entry> entries) {
    writePoints(
        session -> {
          post(session, entries);
          return true;
        });
  }

  void post(Session session, List<Entry> entries) throws SQLException {
    Adjustments adjustments = new Adjustments(session, new ClosedMonths(session));
    EntryWriter writer = new EntryWriter(session, resources, new Bases(session), Instant.now());
    for (Entry entry : entries) {
      writer.add(adjustments.ofPosted(entry), false);
    }
    writer.flush();
  }

  @Override
  public boolean expire(Instant cutoff) {
    return database.write(session -> Expiry.some(session, cutoff)) > 0;
  }

  <T> T writePoints(Database.Work<T> work) {
    return database.write(
        session -> {
          resources.begin(session);
          return work.run(session);
        },
        resources::committed);
  }

  @Override
  public void periods(Period range, @Nullable Set<String> scopes, Consumer<StoredPeriod> receiver) {
    database.read(
        session -> {
          // Without the last bound, each call would walk through all later periods.
          Where where =
              new Where(
                      " WHERE end_us > ? AND begin_us < ? AND end_us <= ?",
                      List.of(
                          range.begin(),
                          Stored.microsRoundedUp(range.end()),
                          Periods.latestEnd(session, range.end())))
                  .in("scope", scopes);
          session.each(
              "SELECT scope, begin_us, end_us, point_count, discarded, "
                  + Bases.COLUMNS
                  + " FROM tallywatch_periods t"
                  + Bases.JOIN
                  + where.sql()
                  + " ORDER BY begin_us, scope",
              row -> {
                String scope = row.getString(1);
                if (Where.has(scopes, scope)) {
                  receiver.accept(
                      new StoredPeriod(
                          scope,
                          Stored.period(row, 2),
                          Bases.read(row, 6),
                          row.getLong(4),
                          row.getInt(5)));
                }
              },
              where.array());
          return true;
        });
  }

  @Override
  public List<Replaced> replaced(Selection selection) {
    Where where = Where.of(selection);
    List<Replaced> all =
        database.read(
            session ->
                session.list(
                    "SELECT scope, begin_us, end_us, type, qty, price, point_count, at_us, reason, unit, currency, "
                        + Bases.COLUMNS
                        + " FROM tallywatch_replaced t"
                        + Bases.JOIN
                        + where.sql()
                        + " ORDER BY t.id",
                    row ->
                        new Replaced(
                            row.getString(1),
                            Stored.period(row, 2),
                            row.getString(4),
                            row.getString(10),
                            row.getString(11),
                            Stored.decimal(row, 5),
                            Stored.decimal(row, 6),
                            row.getLong(7),
                            Bases.read(row, 12),
                            Stored.time(row, 8),
                            row.getString(9)),
                    where.array()));
    return all.stream().filter(one -> Where.has(selection, one.scope(), one.type())).toList();
  }

  @Override
  public Map<String, List<Period>> stretches(Period range, @Nullable Set<String> scopes) {
    return database.read(session -> Stretches.read(session, range, scopes));
  }

  @Override
  public List<Total> summarize(Selection selection, List<? extends Grouping> groupings) {
    return database.read(new Summary(selection, groupings)::run);
  }

  @Override
  public void scan(Selection selection, long offset, long limit, Consumer<Entry> receiver) {
    database.read(new Scan(selection, offset, limit, receiver)::run);
  }

  @Override
  public void close() {
    database.close();
  }
}
