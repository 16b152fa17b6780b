package io.tallywatch.ledger;

import io.tallywatch.rating.internal.store.Closing;
import java.sql.SQLException;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The rows of {@code tallywatch_closings}, as one transaction sees them. */
final class ClosedMonths {
  private final NavigableMap<Instant, Closing> byBegin = new TreeMap<>();
  private final Set<YearMonth> expired = new HashSet<>();

  ClosedMonths(Session session) throws SQLException {
    session.each(
        "SELECT month, begin_us, end_us, zone, issuer, closed_us, expired FROM tallywatch_closings",
        row -> {
          Closing closing =
              new Closing(
                  YearMonth.parse(row.getString(1)),
                  Stored.period(row, 2),
                  ZoneId.of(row.getString(4)),
                  row.getString(5),
                  Stored.time(row, 6));
          byBegin.put(closing.range().begin(), closing);
          if (row.getLong(7) != 0) {
            expired.add(closing.month());
          }
        });
  }

  List<Closing> all() {
    return List.copyOf(byBegin.values());
  }

  Optional<Closing> find(YearMonth month) {
    return byBegin.values().stream().filter(one -> one.month().equals(month)).findFirst();
  }

  Optional<Closing> holding(Instant time) {
    return Optional.ofNullable(byBegin.floorEntry(time))
        .map(Map.Entry::getValue)
        .filter(closing -> time.isBefore(closing.range().end()));
  }

  /** Where the first open month after this one begins. */
  Instant openAfter(Closing closing) {
    return holding(closing.range().end()).map(this::openAfter).orElse(closing.range().end());
  }

  /** Where the latest closed month ends. */
  Instant end() {
    return byBegin.isEmpty() ? Instant.MIN : byBegin.lastEntry().getValue().range().end();
  }

  boolean hasExpired(Closing closing) {
    return expired.contains(closing.month());
  }

  /** Refuses to rate what begins from {@code first} to {@code last} if its bill is gone. */
  void requireCorrectable(Instant first, Instant last) {
    for (Closing closing : byBegin.headMap(last, true).values()) {
      if (hasExpired(closing) && first.isBefore(closing.range().end())) {
        throw Stored.refuse(
            ("%s is closed and retention has deleted its periods, so rating it again would bill it"
                    + " twice; begin at %s or later, and post a dataframe to correct it")
                .formatted(closing.month(), closing.range().end()));
      }
    }
  }
}
