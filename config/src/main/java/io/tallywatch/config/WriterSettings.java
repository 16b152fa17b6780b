package io.tallywatch.config;

import io.tallywatch.core.Sink;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.writer.FileSink;
import io.tallywatch.writer.ImportSink;
import io.tallywatch.writer.LatestSink;
import io.tallywatch.writer.PushSettings;
import io.tallywatch.writer.RemoteWriteSink;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;

/** Where a config's scores go. */
public sealed interface WriterSettings {
  /**
   * A new sink, which the caller closes. Loads TLS files, but opens no socket.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG} if such a file cannot be used
   */
  Sink openSink();

  /** VictoriaMetrics' {@code /api/v1/import}. */
  record Import(PushSettings settings) implements WriterSettings {
    @Override
    public Sink openSink() {
      return new ImportSink(settings);
    }
  }

  /** Prometheus remote write. */
  record RemoteWrite(PushSettings settings) implements WriterSettings {
    @Override
    public Sink openSink() {
      return new RemoteWriteSink(settings);
    }
  }

  /** The latest values, kept for scraping until {@code expiry} passes with no newer one. */
  record Scrape(Duration expiry) implements WriterSettings {
    @Override
    public LatestSink openSink() {
      return new LatestSink(expiry, Clock.systemUTC());
    }
  }

  /** A CSV or JSON-line file. */
  record File(Path path) implements WriterSettings {
    @Override
    public Sink openSink() {
      return new FileSink(path);
    }
  }

  /** Scores are thrown away. */
  record Noop() implements WriterSettings {
    @Override
    public Sink openSink() {
      return batch -> {};
    }
  }
}
