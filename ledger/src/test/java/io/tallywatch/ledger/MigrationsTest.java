package io.tallywatch.ledger;

import static io.tallywatch.ledger.Samples.contents;
import static io.tallywatch.ledger.Samples.fillEveryTable;
import static io.tallywatch.ledger.Samples.periods;
import static io.tallywatch.ledger.Samples.rated;
import static io.tallywatch.ledger.Samples.refused;
import static io.tallywatch.ledger.Samples.together;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.rating.internal.store.LedgerStore;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MigrationsTest {
  @ParameterizedTest
  @EnumSource
  void processesThatStartTogetherMigrateOnce(Store store) throws Exception {
    String url = store.newDatabase();

    together(
        4,
        () -> {
          try (LedgerStore ledger = LedgerStore.of(Ledgers.open(url))) {
            return ledger.keep("text");
          }
        });

    assertThat(Store.query(url, "SELECT version FROM tallywatch_migrations"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, Migrations.LATEST).mapToObj(Integer::toString).toList());
  }

  @Test
  void aMigrationThatWasKilledAtAnyStatementIsFinished() throws SQLException {
    List<String> statements =
        IntStream.rangeClosed(1, Migrations.LATEST)
            .mapToObj(Migrations::statements)
            .flatMap(List::stream)
            .toList();
    for (int done = 1; done <= statements.size(); done++) {
      String url = Store.MARIADB.newDatabase();
      try (Session session = Store.dialect(url).connect()) {
        for (String statement : statements.subList(0, done)) {
          Migrations.apply(session, Store.dialect(url), statement);
        }
      }
      try (LedgerStore ledger = LedgerStore.of(Ledgers.open(url))) {
        fillEveryTable(ledger);
        assertThat(periods(ledger)).hasSize(2);
      }
    }
  }

  @Test
  void aFailedMigrationLeavesASqliteFileAsItWas() throws SQLException {
    String url = Store.SQLITE.newDatabase();
    Store.execute(url, "CREATE TABLE tallywatch_replaced (other TEXT)");

    refused(() -> Ledgers.open(url), ErrorKind.UNAVAILABLE, "begin_us");

    assertThat(Store.query(url, "SELECT name FROM sqlite_master"))
        .containsExactly("tallywatch_replaced");
  }

  @ParameterizedTest
  @EnumSource
  void aNewerLedgerIsRefusedEvenByAProcessThatHasItOpen(Store store) throws SQLException {
    String url = store.newDatabase();
    try (LedgerStore ledger = LedgerStore.of(Ledgers.open(url))) {
      Store.execute(url, "INSERT INTO tallywatch_migrations VALUES (99, 0)");

      refused(() -> ledger.keep("text"), ErrorKind.BAD_CONFIG, "version 99", "upgrade");
      refused(() -> Ledgers.open(url), ErrorKind.BAD_CONFIG, "version 99", "upgrade");
    }
  }

  @ParameterizedTest
  @EnumSource
  void otherTablesAreLeftAloneAndOursArePrefixed(Store store) throws SQLException {
    String url = store.newDatabase();
    Store.execute(
        url,
        "CREATE TABLE cloudkitty_storage_states (id TEXT)",
        "INSERT INTO cloudkitty_storage_states VALUES ('theirs')");
    refused(() -> Ledgers.openExisting(url), ErrorKind.BAD_CONFIG, "there is no ledger");

    try (LedgerStore ledger = LedgerStore.of(Ledgers.open(url))) {
      fillEveryTable(ledger);
    }

    assertThat(Store.query(url, "SELECT * FROM cloudkitty_storage_states"))
        .containsExactly("theirs");
    List<String> tables = Store.query(url, Store.dialect(url).tables());
    tables.removeAll(Transfer.TABLES);
    assertThat(tables)
        .containsExactlyInAnyOrder(
            "cloudkitty_storage_states", "tallywatch_lock", "tallywatch_migrations");
    String indexes =
        store == Store.SQLITE
            ? "SELECT name FROM sqlite_master WHERE type = 'index'"
            : "SELECT index_name FROM information_schema.statistics WHERE table_schema = DATABASE() AND index_name <> 'PRIMARY'";
    assertThat(Store.query(url, indexes))
        .isNotEmpty()
        .allMatch(name -> name.startsWith("tallywatch_"));
  }

  @Test
  void aVersion1LedgerStillOpensAndGoesOn() throws Exception {
    String url = Store.SQLITE.newDatabase();
    try (InputStream dump = getClass().getResourceAsStream("version-1.sql")) {
      Store.execute(url, new String(dump.readAllBytes(), UTF_8).split(";\n"));
    }

    String copy = Store.MARIADB.newDatabase();
    assertThat(Ledgers.copy(url, copy)).isEqualTo(2);

    try (LedgerStore copied = LedgerStore.of(Ledgers.open(copy));
        LedgerStore old = LedgerStore.of(Ledgers.open(url));
        LedgerStore fresh = LedgerStore.of(Ledgers.inMemory())) {
      fillEveryTable(fresh);
      assertThat(contents(old))
          .usingRecursiveComparison()
          .ignoringFieldsMatchingRegexes("(.*\\.)?at")
          .isEqualTo(contents(fresh));
      assertThat(contents(copied)).isEqualTo(contents(old));
      assertThat(old.advance(List.of(rated("é😀", 2, 3, "1")))).hasSize(1);
    }
    assertThat(Ledgers.copy(url, Store.SQLITE.newDatabase())).isEqualTo(3);
    assertThat(
            Store.query(
                url,
                "SELECT p.value ->> 2 FROM tallywatch_points, json_each(points) p ORDER BY entry_id"))
        .containsExactly("0.1000000000000000055511151231", null, "1");
  }
}
