package io.tallywatch.writer;

import io.tallywatch.core.Batch;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.writer.internal.JsonLinesEncoder;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * Appends to a file: CSV if its name ends in {@code .csv}, and otherwise JSON lines that
 * VictoriaMetrics can import. A further {@code .gz} compresses either. Thread-safe, but give each
 * file one sink only.
 *
 * <pre>{@code
 * Sink sink = new FileSink(Path.of("out/scores.jsonl.gz"));
 * }</pre>
 *
 * <p>The file is whole after every write, and a write that fails is taken out again.
 */
public final class FileSink implements Sink {
  private static final long NOTHING_TO_UNDO = Long.MAX_VALUE;

  private final JsonLinesEncoder json = new JsonLinesEncoder();
  // Not channels: an interrupt closes those, and the clean-up would fail with the write.
  private final File file;
  private final UnaryOperator<OutputStream> disk;
  private final boolean gzip;
  private final boolean csv;
  private long soundLength = NOTHING_TO_UNDO;
  private volatile boolean closed;

  /** The file and its folders are created by the first write that has a value. */
  public FileSink(Path file) {
    this(file, UnaryOperator.identity());
  }

  FileSink(Path file, UnaryOperator<OutputStream> disk) {
    this.file = file.toAbsolutePath().toFile();
    this.disk = disk;
    String name = this.file.getName().toLowerCase(Locale.ROOT);
    gzip = name.endsWith(".gz");
    csv = name.endsWith(".csv") || name.endsWith(".csv.gz");
  }

  @Override
  public synchronized void write(Batch batch) {
    if (closed) {
      throw new TallywatchException(ErrorKind.UNAVAILABLE, "the sink for " + file + " is closed");
    }
    if (!Batches.hasFiniteValue(batch)) {
      return;
    }
    try (OutputStream out = open()) {
      undoFailedWrite();
      append(batch, out);
    } catch (IOException e) {
      throw failure(ErrorKind.UNAVAILABLE, e, "check the disk's free space");
    }
  }

  private OutputStream open() {
    try {
      File folder = file.getParentFile();
      if (folder != null && !folder.isDirectory()) {
        Files.createDirectories(folder.toPath());
      }
      return disk.apply(new FileOutputStream(file, true));
    } catch (IOException e) {
      throw failure(ErrorKind.BAD_CONFIG, e, "check the path and its permissions");
    }
  }

  private void append(Batch batch, OutputStream raw) throws IOException {
    long length = file.length();
    soundLength = length;
    // Each batch is a gzip member of its own, so there is no stream to finish at shutdown.
    try (OutputStream out = gzip ? new FastGzip(raw) : raw) {
      if (!gzip && length > 0 && lastByte(length) != '\n') {
        out.write('\n');
      }
      if (csv) {
        CsvEncoder.encode(batch, length == 0, out);
      } else {
        json.encode(batch, out);
      }
    } catch (IOException | RuntimeException e) {
      undoFailedWrite();
      throw e;
    }
    soundLength = NOTHING_TO_UNDO;
  }

  private int lastByte(long length) throws IOException {
    try (RandomAccessFile content = new RandomAccessFile(file, "r")) {
      content.seek(length - 1);
      return content.read();
    }
  }

  /** If this fails too, the next write begins with it. */
  private void undoFailedWrite() throws IOException {
    if (file.length() > soundLength) {
      try (RandomAccessFile content = new RandomAccessFile(file, "rw")) {
        content.setLength(soundLength);
      }
    }
    soundLength = NOTHING_TO_UNDO;
  }

  private TallywatchException failure(ErrorKind kind, IOException e, String advice) {
    String reason =
        e instanceof FileSystemException path && path.getReason() == null
            ? "cannot create the folder " + path.getFile()
            : e.getMessage();
    return new TallywatchException(
        kind, "cannot write to %s: %s; %s".formatted(file, reason, advice), e);
  }

  @Override
  public void close() {
    closed = true;
  }

  @Override
  public String toString() {
    return "file " + file;
  }
}
