package io.tallywatch.ledger;

import io.tallywatch.rating.internal.store.Imports;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.ledger.Entry;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class SqlImports implements Imports {
  private static final String TOPIC = "import";
  private static final String SCOPES = "import-scopes";
  private static final String STATE = "state";
  private static final String ENDED = "ended";
  private static final Set<String> CLOUDKITTY_TABLES =
      Set.of("cloudkitty_storage_states", "hashmap_services", "modules_state");

  private final Database database;
  private final SqlLedger ledger;

  SqlImports(Database database, SqlLedger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  @Override
  public boolean isAwaited() {
    return database.read(
        session -> {
          String state = SqlMarks.read(session, TOPIC).get(STATE);
          if (state != null) {
            return !state.equals(ENDED);
          }
          return session.number("SELECT 1 FROM tallywatch_periods LIMIT 1") == 0
              && !Collections.disjoint(
                  CLOUDKITTY_TABLES,
                  session.list(database.dialect().tables(), row -> row.getString(1)));
        });
  }

  @Override
  public void begin() {
    if (ledger.marks().read(TOPIC).isEmpty()) {
      ledger.marks().write(TOPIC, Map.of(STATE, "begun"));
    }
  }

  @Override
  public void end() {
    ledger.marks().write(TOPIC, Map.of(STATE, ENDED));
  }

  @Override
  public Map<String, String> reached() {
    return ledger.marks().read(SCOPES);
  }

  @Override
  public List<RatedPeriod> store(
      List<RatedPeriod> periods, List<Entry> loose, Map<String, String> reached) {
    return ledger.writePoints(
        session -> {
          List<RatedPeriod> stored = ledger.store(session, periods, false, "import");
          ledger.post(session, loose);
          SqlMarks.write(session, SCOPES, reached);
          return stored;
        });
  }
}
