package io.tallywatch.ledger;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.ledger.Ledger;
import java.nio.file.Path;

/**
 * Opens ledgers, creating or migrating their tables.
 *
 * <pre>{@code
 * try (Ledger ledger = Ledgers.open(Path.of("data/ledger.db"))) {
 *   List<Total> bill = ledger.summarize(Selection.of(june, july), List.of(Grouping.Column.SCOPE));
 * }
 * }</pre>
 *
 * <p>Each method throws {@link TallywatchException} if the database cannot be used.
 */
public final class Ledgers {
  private Ledgers() {}

  /** Creates the file and its folders if need be. */
  public static Ledger open(Path sqliteFile) {
    return new SqlLedger(new SqliteDialect(sqliteFile, SqliteDialect.Mode.LIVE));
  }

  /**
   * Opens a SQLite file or a database on a MariaDB or MySQL server.
   *
   * @param url as SQLAlchemy spells it: {@code sqlite:////var/lib/ledger.db} or {@code
   *     mysql+pymysql://user:password@host/database}
   */
  public static Ledger open(String url) {
    return new SqlLedger(DatabaseUrl.parse(url, SqliteDialect.Mode.LIVE));
  }

  /**
   * Opens a ledger only if there is one, so that a mistyped place is not taken for an empty bill.
   */
  public static Ledger openExisting(String url) {
    Migrations.openExisting(DatabaseUrl.parse(url, SqliteDialect.Mode.SOURCE)).close();
    return open(url);
  }

  /**
   * Writes one moment of a ledger, which may be in use, to a SQLite file that does not exist yet.
   *
   * @return how many points the backup holds
   */
  public static long backUp(String url, Path file) {
    return Transfer.backUp(DatabaseUrl.parse(url, SqliteDialect.Mode.SOURCE), file);
  }

  /**
   * Checks a ledger or a backup for damage, then copies all of it or nothing into a database whose
   * ledger is missing or empty.
   *
   * @return how many points were copied
   */
  public static long copy(String fromUrl, String toUrl) {
    return Transfer.copy(
        DatabaseUrl.parse(fromUrl, SqliteDialect.Mode.SOURCE),
        DatabaseUrl.parse(toUrl, SqliteDialect.Mode.LIVE));
  }

  /** The URL of a SQLite file. */
  public static String url(Path sqliteFile) {
    return "sqlite:///" + sqliteFile.toString().replace("%", "%25").replace("?", "%3F");
  }

  /** Checks a URL without connecting, and says where it leads in words that hold no secret. */
  public static String describe(String url) {
    return DatabaseUrl.parse(url, SqliteDialect.Mode.SOURCE).place();
  }

  /** A ledger that is gone once closed. Its calls take turns, so a long scan holds up writers. */
  public static Ledger inMemory() {
    return new SqlLedger(new SqliteDialect(null, SqliteDialect.Mode.LIVE));
  }
}
