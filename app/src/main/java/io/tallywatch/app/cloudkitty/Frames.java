package io.tallywatch.app.cloudkitty;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tallywatch.app.wire.Times;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.rating.ledger.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes the ledger's entries, which come scope by scope, as version 2's frames, type by type. */
final class Frames {
  /** A period with more points goes out as several frames, which bounds the memory. */
  private static final int MAX_HELD_POINTS = 10_000;

  /** Takes an entry, and may fail to send it. */
  interface Receiver {
    void accept(Entry entry) throws IOException;
  }

  private final JsonGenerator json;
  private final Map<Period, Map<String, List<Entry>>> held = new LinkedHashMap<>();
  private Instant begin = Instant.MIN;
  private int points;

  Frames(JsonGenerator json) {
    this.json = json;
  }

  /** {@link Ledger#scan}, for a receiver that writes to a client. */
  static void scan(Ledger ledger, Selection selection, long offset, long limit, Receiver receiver)
      throws IOException {
    try {
      ledger.scan(
          selection,
          offset,
          limit,
          entry -> {
            try {
              receiver.accept(entry);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  void add(Entry entry) throws IOException {
    if (!entry.period().begin().equals(begin) || points >= MAX_HELD_POINTS) {
      flush();
      begin = entry.period().begin();
    }
    held.computeIfAbsent(entry.period(), unused -> new TreeMap<>())
        .computeIfAbsent(entry.type(), unused -> new ArrayList<>())
        .add(entry);
    points += entry.points().size();
  }

  void flush() throws IOException {
    for (Map.Entry<Period, Map<String, List<Entry>>> frame : held.entrySet()) {
      json.writeStartObject();
      json.writeObjectFieldStart("period");
      json.writeStringField("begin", Times.withOffset(frame.getKey().begin()));
      json.writeStringField("end", Times.withOffset(frame.getKey().end()));
      json.writeEndObject();
      json.writeObjectFieldStart("usage");
      for (Map.Entry<String, List<Entry>> type : frame.getValue().entrySet()) {
        json.writeArrayFieldStart(type.getKey());
        for (Entry entry : type.getValue()) {
          writePoints(entry);
        }
        json.writeEndArray();
      }
      json.writeEndObject();
      json.writeEndObject();
    }
    held.clear();
    points = 0;
  }

  private void writePoints(Entry entry) throws IOException {
    Map<String, String> calendar = entry.calendarLabels();
    for (Point point : entry.points()) {
      Map<String, String> groupby = new LinkedHashMap<>(point.resource().groupby());
      groupby.putAll(calendar);
      json.writeStartObject();
      json.writeObjectFieldStart("vol");
      json.writeStringField("unit", entry.unit());
      json.writeNumberField("qty", point.qty().stripTrailingZeros());
      json.writeEndObject();
      json.writeObjectFieldStart("rating");
      json.writeNumberField("price", point.price().stripTrailingZeros());
      json.writeEndObject();
      json.writeObjectField("groupby", groupby);
      json.writeObjectField("metadata", point.resource().metadata());
      json.writeEndObject();
    }
  }
}
