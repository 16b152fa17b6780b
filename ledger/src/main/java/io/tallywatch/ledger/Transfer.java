package io.tallywatch.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies one moment of a ledger into an empty one, in one transaction. */
final class Transfer {
  /** What each version added, but for the lock and the history, which each database keeps. */
  private static final List<String> ADDED =
      List.of(
          "documents rule_changes bases scopes tasks periods lengths entries points resources replaced",
          "doubts marks",
          "closings statement_lines adjustments");

  static final List<String> TABLES = tablesOf(Migrations.LATEST);

  private Transfer() {}

  /** A source is read as it is, so an older one lacks some. */
  static List<String> tablesOf(long version) {
    return ADDED.stream()
        .limit(version)
        .flatMap(names -> Stream.of(names.split(" ")))
        .map(name -> "tallywatch_" + name)
        .toList();
  }

  static long copy(Dialect from, Dialect to) {
    try (Database source = Migrations.openExisting(from)) {
      source.read(session -> Audit.run(session, from));
      return copy(source, to);
    }
  }

  /** The file gets its name only once it is complete. */
  static long backUp(Dialect from, Path file) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw Stored.refuse(
          file + " exists already, and a backup never overwrites; choose another name");
    }
    try (Database source = Migrations.openExisting(from)) {
      SqliteDialect.createFolder(file);
      Path partial =
          Files.createTempFile(file.toAbsolutePath().getParent(), "tallywatch-", ".partial");
      try {
        long points = copy(source, new SqliteDialect(partial, SqliteDialect.Mode.BACKUP));
        Files.move(partial, file);
        return points;
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG,
          "cannot write the backup %s; choose a folder that this user can write".formatted(file),
          e);
    }
  }

  private static long copy(Database source, Dialect to) {
    try (Database target = Migrations.open(to)) {
      return target.write(
          out -> {
            Map<String, String> columns = new LinkedHashMap<>();
            for (String table : TABLES) {
              if (out.number("SELECT 1 FROM " + table + " LIMIT 1") != 0) {
                throw Stored.refuse(
                    "the ledger at %s is not empty, and is never overwritten; name a new file or an empty database"
                        .formatted(to.place()));
              }
              columns.put(table, String.join(", ", out.columns(table)));
            }
            return source.read(
                in -> {
                  for (String table : tablesOf(Migrations.version(in, source.dialect()))) {
                    copyRows(in, table, requireNonNull(columns.get(table)), out, to);
                  }
                  return in.number("SELECT SUM(point_count) FROM tallywatch_entries");
                });
          });
    }
  }

  private static void copyRows(Session in, String table, String columns, Session out, Dialect to)
      throws SQLException {
    Session.Batch rows = out.insert(table, columns);
    @Nullable Object[] values = new Object[columns.split(",", -1).length];
    in.each(
        "SELECT " + columns + " FROM " + table,
        row -> {
          for (int i = 0; i < values.length; i++) {
            Object value = row.getObject(i + 1);
            values[i] = value instanceof byte[] name ? new String(name, UTF_8) : value;
          }
          write(to, () -> rows.add(values));
        });
    write(to, rows::flush);
  }

  private interface Write {
    void run() throws SQLException;
  }

  // Or the source, whose transaction is the inner one, would be named as the one that failed.
  private static void write(Dialect to, Write write) {
    try {
      write.run();
    } catch (SQLException e) {
      throw to.explain(e);
    }
  }
}
