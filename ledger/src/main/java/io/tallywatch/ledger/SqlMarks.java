package io.tallywatch.ledger;

import io.tallywatch.rating.internal.store.Marks;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

final class SqlMarks implements Marks {
  private static final String LEASES = "lease";
  private static final String PUT =
      "REPLACE INTO tallywatch_marks (topic, name, body) VALUES (?, ?, ?)";

  private final Database database;

  SqlMarks(Database database) {
    this.database = database;
  }

  @Override
  public Map<String, String> read(String topic) {
    return database.read(session -> read(session, topic));
  }

  static Map<String, String> read(Session session, String topic) throws SQLException {
    Map<String, String> values = new TreeMap<>();
    session.each(
        "SELECT name, body FROM tallywatch_marks WHERE topic = ?",
        row -> values.put(row.getString(1), row.getString(2)),
        topic);
    return values;
  }

  @Override
  public void write(String topic, Map<String, String> values) {
    database.write(
        session -> {
          write(session, topic, values);
          return true;
        });
  }

  static void write(Session session, String topic, Map<String, String> values) throws SQLException {
    Session.Batch rows = session.batch(PUT);
    for (Map.Entry<String, String> value : values.entrySet()) {
      rows.add(topic, Stored.name("name", value.getKey()), value.getValue());
    }
    rows.flush();
  }

  @Override
  public boolean lease(String job, String holder, Instant now, Instant until) {
    return database.write(
        session -> {
          String[] held = read(session, LEASES).getOrDefault(job, now + " " + holder).split(" ", 2);
          if (!held[1].equals(holder) && Instant.parse(held[0]).isAfter(now)) {
            return false;
          }
          session.update(PUT, LEASES, job, until + " " + holder);
          return true;
        });
  }
}
