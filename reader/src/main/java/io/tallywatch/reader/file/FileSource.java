package io.tallywatch.reader.file;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A source whose queries are the paths of files that {@link SeriesFiles} can read.
 *
 * <pre>{@code
 * Source source = new FileSource(Path.of("exports"), FileOptions.DEFAULT);
 * source.read(Query.of("cpu", "cpu.csv", Duration.ofMinutes(1)), range, receiver);
 * }</pre>
 *
 * <p>Points come as they are in the file, not moved to the query's step. A file is kept in memory,
 * and read again when it changes. Thread-safe.
 */
public final class FileSource implements Source {
  private final Path base;
  private final FileOptions options;
  private final Map<Path, Loaded> files = new ConcurrentHashMap<>();

  /** Relative paths start at the folder {@code base}. Opens nothing yet. */
  public FileSource(Path base, FileOptions options) {
    this.base = base;
    this.options = options;
  }

  @Override
  public void read(Query query, TimeRange range, Consumer<Series> receiver) {
    for (Series whole : files.compute(pathOf(query), this::refresh).series()) {
      int from = range.from() == Long.MIN_VALUE ? 0 : whole.indexAfter(range.from() - 1);
      int to = whole.indexAfter(range.to());
      if (from < to) {
        // A copy, since the receiver may change what it is given.
        Series part = new Series(whole.labels());
        for (int i = from; i < to; i++) {
          part.add(whole.time(i), whole.value(i));
        }
        receiver.accept(part);
      }
    }
  }

  @Override
  public void close() {
    files.clear();
  }

  private Path pathOf(Query query) {
    try {
      return base.resolve(query.expr().strip());
    } catch (InvalidPathException e) {
      throw new TallywatchException(
          ErrorKind.BAD_INPUT,
          "expr of query '%s' must be a file's path: %s".formatted(query.alias(), e.getReason()),
          e);
    }
  }

  private Loaded refresh(Path path, @Nullable Loaded loaded) {
    // Taken before reading, so that a write during the read shows as a change next time.
    Version version = versionOf(path);
    return loaded != null && loaded.version().equals(version)
        ? loaded
        : new Loaded(version, SeriesFiles.read(path, options));
  }

  private Version versionOf(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return new Version(file.lastModifiedTime(), file.size(), file.fileKey());
    } catch (IOException e) {
      throw new TextFile(path, options.charset()).error(e);
    }
  }

  private record Version(FileTime modified, long size, @Nullable Object identity) {}

  private record Loaded(Version version, List<Series> series) {}
}
