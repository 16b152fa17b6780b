package io.tallywatch.config;

import io.tallywatch.core.Sink;
import io.tallywatch.core.Source;
import io.tallywatch.core.internal.Internal;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.MetricFormat;
import io.tallywatch.engine.SeriesShard;
import io.tallywatch.engine.Watch;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A valid configuration. Immutable.
 *
 * <pre>{@code
 * try (Engine engine = config.engine(config.openSource(), config.openSink()).build()) {
 *   engine.start();
 *   engine.await();
 * }
 * }</pre>
 */
public final class Config {
  private final List<Watch> watches;
  private final Shard shard;
  private final ReaderSettings reader;
  private final int concurrentReads;
  private final WriterSettings writer;
  private final MetricFormat metricFormat;
  private final ServerSettings server;
  private final UiSettings ui;
  private final MonitoringSettings monitoring;
  private final SettingsSection settings;
  private final boolean detects;
  private final @Nullable RatingSettings rating;
  private final boolean ratesHere;
  private final List<ConfigWarning> warnings;
  private final List<ConfigWarning> notes;
  private final List<Ini.Option> unusedOptions;
  private final RedactedYaml yaml;

  Config(
      Share share,
      int concurrentReads,
      WriterSection writer,
      ServerSettings server,
      UiSettings ui,
      MonitoringSettings monitoring,
      SettingsSection settings,
      boolean detects,
      @Nullable RatingSettings rating,
      boolean ratesHere,
      @Nullable IniOptions conf,
      Report report) {
    this.watches = List.copyOf(share.watches());
    this.shard = share.shard();
    this.reader = share.reader();
    this.concurrentReads = concurrentReads;
    this.writer = writer.settings();
    this.metricFormat = writer.format();
    this.server = server;
    this.ui = ui;
    this.monitoring = monitoring;
    this.settings = settings;
    this.detects = detects;
    this.rating = rating;
    this.ratesHere = ratesHere;
    this.warnings = report.warnings();
    this.notes = report.notes();
    this.unusedOptions =
        conf == null ? List.of() : conf.untaken().stream().map(IniSyntax.Option::shown).toList();
    String options = conf == null ? "" : conf.redacted();
    this.yaml = new RedactedYaml(report.document().root(), report.unknown(), options);
  }

  /** False for a config that only rates; its reader then does nothing. */
  public boolean detects() {
    return detects;
  }

  /** Present if there is a {@code rating} section or a {@code cloudkitty.conf}. */
  public Optional<RatingSettings> rating() {
    return Optional.ofNullable(rating);
  }

  /**
   * The rating that a service on this shard is to do. Shards above 0 have none unless they share a
   * database server, since each would keep a ledger of its own.
   */
  @Internal
  public Optional<RatingSettings> shardRating() {
    return ratesHere ? rating() : Optional.empty();
  }

  /** The shard that the environment names; {@link #watches} and {@link #reader} are its share. */
  @Internal
  public Shard shard() {
    return shard;
  }

  /** One for each model and each of its schedulers; empty if nothing is to run. */
  public List<Watch> watches() {
    return watches;
  }

  /** What probably does not do what its author meant, by file and line. */
  public List<ConfigWarning> warnings() {
    return warnings;
  }

  /** Remarks that need no action, such as on a tuning key that cannot change a result. */
  public List<ConfigWarning> notes() {
    return notes;
  }

  /** Each option of {@code cloudkitty.conf} that is not applied; warnings and notes say why. */
  @Internal
  public List<Ini.Option> unusedOptions() {
    return unusedOptions;
  }

  public ReaderSettings reader() {
    return reader;
  }

  public WriterSettings writer() {
    return writer;
  }

  public MetricFormat metricFormat() {
    return metricFormat;
  }

  @Internal
  public ServerSettings server() {
    return server;
  }

  /**
   * Levels by logger name, such as {@code tallywatch.reader.vm}. Each holds for the loggers below
   * it too; {@code tallywatch} stands for all.
   */
  @Internal
  public Map<String, Level> loggerLevels() {
    return settings.loggerLevels();
  }

  @Internal
  public UiSettings ui() {
    return ui;
  }

  @Internal
  public MonitoringSettings monitoring() {
    return monitoring;
  }

  /** Whether {@code restore_state} is set to true. */
  @Internal
  public boolean restoreState() {
    return Boolean.TRUE.equals(settings.restoreState());
  }

  /** Whether {@code restore_state} is set to false, which is more than not being set. */
  @Internal
  public boolean discardsState() {
    return Boolean.FALSE.equals(settings.restoreState());
  }

  /** As {@link ReaderSettings#openSource}. */
  public Source openSource() {
    return reader.openSource();
  }

  /** As {@link WriterSettings#openSink}. */
  public Sink openSink() {
    return writer.openSink();
  }

  /** A builder that has all of the settings for detection, but no folder for checkpoints. */
  public Engine.Builder engine(Source source, Sink sink) {
    Engine.Builder builder = Engine.builder().source(source).sink(sink).metricFormat(metricFormat);
    watches.forEach(builder::watch);
    if (concurrentReads > 0) {
      builder.maxConcurrentReads(concurrentReads);
    }
    builder
        .origin(origin())
        .retention(settings.retention().ttl(), settings.retention().checkInterval());
    if (settings.maxSeries() > 0) {
      builder.maxSeries(settings.maxSeries());
    }
    if (shard.split() == Shard.Split.SERIES) {
      builder.seriesShard(new SeriesShard(shard.count(), shard.index(), shard.copies()));
    }
    int workers = settings.workers();
    return builder.fitThreads(workers > 0 ? workers : Runtime.getRuntime().availableProcessors());
  }

  String origin() {
    return Origin.of(reader, shard);
  }

  /**
   * The merged files as one, with placeholders expanded and secrets left out. The INI options that
   * are applied come first, as comments.
   */
  public String toRedactedYaml() {
    return yaml.text();
  }
}
