package io.tallywatch.config;

import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.reader.LogsSource;
import io.tallywatch.reader.QueryRangeSettings;
import io.tallywatch.reader.QueryRangeSource;
import io.tallywatch.reader.file.FileOptions;
import io.tallywatch.reader.file.FileSource;
import java.nio.file.Path;

/** Where a config's series come from. */
public sealed interface ReaderSettings {
  /**
   * A new source, which the caller closes. Loads TLS files, but opens no socket.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG} if such a file cannot be used
   */
  Source openSource();

  /** Range queries to VictoriaMetrics or Prometheus. */
  record QueryRange(QueryRangeSettings settings) implements ReaderSettings {
    @Override
    public Source openSource() {
      return new QueryRangeSource(settings);
    }
  }

  /** LogsQL statistics from VictoriaLogs or VictoriaTraces. */
  record Logs(QueryRangeSettings settings) implements ReaderSettings {
    @Override
    public Source openSource() {
      return new LogsSource(settings);
    }
  }

  /** Each query's {@code expr} is a file's path, relative to the working directory. */
  record File(FileOptions options) implements ReaderSettings {
    @Override
    public Source openSource() {
      return new FileSource(Path.of(""), options);
    }
  }

  /** Every query finds nothing. */
  record Noop() implements ReaderSettings {
    @Override
    public Source openSource() {
      return (query, range, receiver) -> {};
    }
  }
}
