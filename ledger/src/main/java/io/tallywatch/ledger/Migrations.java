package io.tallywatch.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Brings a database's tables up to this release's version, from the scripts {@code V<n>.sql}. */
final class Migrations {
  static final int LATEST = 3;

  private static final String HISTORY =
      "CREATE TABLE IF NOT EXISTS tallywatch_migrations (version {id}, applied_us BIGINT NOT NULL) {table}";

  private Migrations() {}

  /** Opens the database, migrated. */
  static Database open(Dialect dialect) {
    return open(
        dialect,
        session -> {
          if (version(session, dialect) < LATEST) {
            dialect.migrating(session, alone -> migrate(alone, dialect));
          }
          return true;
        });
  }

  /** Opens the database as it is, if it holds a ledger. */
  static Database openExisting(Dialect dialect) {
    TallywatchException none =
        new TallywatchException(
            ErrorKind.BAD_CONFIG,
            "there is no ledger at "
                + dialect.place()
                + "; check the place, or rate something first");
    if (dialect instanceof SqliteDialect sqlite
        && !Files.isRegularFile(requireNonNull(sqlite.file()))) {
      throw none;
    }
    return open(
        dialect,
        session -> {
          if (version(session, dialect) == 0) {
            throw none;
          }
          return true;
        });
  }

  private static Database open(Dialect dialect, Database.Work<?> prepare) {
    Database database = new Database(dialect);
    try {
      database.bare(prepare);
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** 0 if the database holds no ledger. */
  static long version(Session session, Dialect dialect) throws SQLException {
    List<String> tables = session.list(dialect.tables(), row -> row.getString(1));
    return tables.contains("tallywatch_migrations") ? refuseNewer(session, dialect) : 0;
  }

  /** Returns the version, unless it is one that this release could harm. */
  static long refuseNewer(Session session, Dialect dialect) throws SQLException {
    long version = session.number("SELECT MAX(version) FROM tallywatch_migrations");
    if (version > LATEST) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG,
          "the ledger at %s has version %d, and this release knows versions up to %d; upgrade tallywatch"
              .formatted(dialect.place(), version, LATEST));
    }
    return version;
  }

  private static boolean migrate(Session session, Dialect dialect) throws SQLException {
    apply(session, dialect, HISTORY);
    for (long version = refuseNewer(session, dialect) + 1; version <= LATEST; version++) {
      for (String statement : statements(version)) {
        apply(session, dialect, statement);
      }
      session.update(
          "INSERT INTO tallywatch_migrations (version, applied_us) VALUES (?, ?)",
          version,
          Instant.now());
    }
    return true;
  }

  static void apply(Session session, Dialect dialect, String statement) throws SQLException {
    String sql = statement;
    for (Map.Entry<String, String> word : dialect.words().entrySet()) {
      sql = sql.replace(word.getKey(), word.getValue());
    }
    try {
      session.execute(sql);
    } catch (SQLException e) {
      if (!dialect.isDoneAlready(e)) {
        throw e;
      }
    }
  }

  static List<String> statements(long version) {
    try (InputStream in =
        requireNonNull(Migrations.class.getResourceAsStream("V" + version + ".sql"))) {
      return List.of(
          new String(in.readAllBytes(), UTF_8).replaceAll("(?m)^--.*", "").strip().split(";\\s*"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
