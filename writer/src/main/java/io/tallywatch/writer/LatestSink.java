package io.tallywatch.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.Batch;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.writer.internal.Numbers;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps the latest value of each output series, for Prometheus to scrape. Thread-safe.
 *
 * <pre>{@code
 * LatestSink latest = new LatestSink(Duration.ofMinutes(15), Clock.systemUTC());
 * response.setContentType(LatestSink.CONTENT_TYPE);
 * latest.writeTo(response.getOutputStream());
 * }</pre>
 */
public final class LatestSink implements Sink {
  /** The type of what {@link #writeTo} writes. */
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  // A row has these cells for each family. One whose expiry is 0 was never written.
  private static final int TIME = 0;
  private static final int VALUE = 1;
  private static final int EXPIRY = 2;
  private static final int CELLS = 3;

  private record Family(String name, int firstCell) {}

  /** All the outputs that share a label set, so that its text is held once. */
  private static final class Row {
    final byte[] labels;
    long[] cells = new long[0];
    long expiry;

    Row(byte[] labels) {
      this.labels = labels;
    }
  }

  private final Object lock = new Object();
  private final TextFormat format = new TextFormat();
  private final Map<String, Family> families = new LinkedHashMap<>();
  private final Map<Labels, Row> rows = new LinkedHashMap<>();
  private final long expiryMillis;
  private final Clock clock;
  private long nextSweep = Long.MIN_VALUE;

  /** A series is served until {@code expiry} has passed on {@code clock} with no write to it. */
  public LatestSink(Duration expiry, Clock clock) {
    if (expiry.toDays() > 36_500 || expiry.toMillis() < 1) {
      throw new TallywatchException(ErrorKind.BAD_CONFIG, "the expiry must be from 1ms to 100y");
    }
    this.expiryMillis = expiry.toMillis();
    this.clock = clock;
  }

  @Override
  public void write(Batch batch) {
    long now = clock.millis();
    synchronized (lock) {
      for (Batch.Entry entry : batch) {
        keep(entry, now);
      }
      if (now >= nextSweep) {
        rows.values().removeIf(row -> row.expiry <= now);
        nextSweep = now + expiryMillis / 2;
      }
    }
  }

  private void keep(Batch.Entry entry, long now) {
    Row row = rows.get(entry.labels());
    for (int output = 0; output < entry.names().size(); output++) {
      int point = Batches.lastFinite(entry, output);
      if (point < 0) {
        continue;
      }
      if (row == null) {
        row = new Row(format.labels(entry.labels()));
        rows.put(entry.labels(), row);
      }
      int cell = family(entry.names().get(output)).firstCell();
      if (cell >= row.cells.length) {
        row.cells = Arrays.copyOf(row.cells, families.size() * CELLS);
      }
      long[] cells = row.cells;
      if (cells[cell + EXPIRY] <= now || entry.time(point) >= cells[cell + TIME]) {
        row.expiry = now + expiryMillis;
        cells[cell + TIME] = entry.time(point);
        cells[cell + VALUE] = Double.doubleToRawLongBits(entry.value(output, point));
        cells[cell + EXPIRY] = row.expiry;
      }
    }
  }

  private Family family(String name) {
    Family family = families.get(name);
    if (family == null) {
      family = new Family(format.metric(name), families.size() * CELLS);
      families.put(name, family);
    }
    return family;
  }

  /**
   * Writes Prometheus' text format, with each value's own timestamp, and flushes. A slow reader
   * does not hold up {@link #write}.
   */
  public void writeTo(OutputStream target) throws IOException {
    long now = clock.millis();
    List<Family> allFamilies;
    List<Row> allRows;
    synchronized (lock) {
      allFamilies = List.copyOf(families.values());
      allRows = List.copyOf(rows.values());
    }
    OutputStream out = new BufferedOutputStream(target, 64 * 1024);
    byte[] sample = new byte[2 * Numbers.ROOM];
    for (Family family : allFamilies) {
      byte[] name = family.name().getBytes(UTF_8);
      boolean begun = false;
      for (Row row : allRows) {
        int length = formatSample(row, family.firstCell(), now, sample);
        if (length > 0) {
          if (!begun) {
            out.write(("# TYPE " + family.name() + " gauge\n").getBytes(UTF_8));
            begun = true;
          }
          out.write(name);
          out.write(row.labels);
          out.write(sample, 0, length);
        }
      }
    }
    out.flush();
  }

  /** Returns the length of the text, which is 0 if there is no live sample. */
  private int formatSample(Row row, int cell, long now, byte[] out) {
    synchronized (lock) {
      if (cell >= row.cells.length || row.cells[cell + EXPIRY] <= now) {
        return 0;
      }
      int at = Numbers.write(Double.longBitsToDouble(row.cells[cell + VALUE]), out, 0);
      out[at] = ' ';
      at = Numbers.writeWhole(row.cells[cell + TIME], out, at + 1);
      out[at] = '\n';
      return at + 1;
    }
  }

  @Override
  public String toString() {
    return "latest values for scraping";
  }
}
