package io.tallywatch.config;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.VectorSource;
import io.tallywatch.core.internal.Internal;
import io.tallywatch.engine.Tally;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.reader.internal.AetosSource;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rating job of a config, whichever dialect described it. Immutable.
 *
 * <pre>{@code
 * try (Tally tally = config.rating().orElseThrow().tally(ledger).build()) {
 *   tally.rate(from, to);
 * }
 * }</pre>
 */
public final class RatingSettings {
  private final RatingDraft job;

  /** Takes the draft over: nothing may change it afterwards. */
  RatingSettings(RatingDraft job) {
    this.job = job;
  }

  public List<Meter> meters() {
    return List.copyOf(job.meters);
  }

  /** Null if only hashmap rules set prices. */
  public @Nullable PriceList prices() {
    return job.prices;
  }

  /** An ISO 4217 code, or empty. */
  public String currency() {
    return job.currency;
  }

  /** The label that says whose a point is. */
  public String scopeKey() {
    return job.scopeKey;
  }

  public Duration period() {
    return job.period;
  }

  /** How long after its end a period is rated. */
  public Duration delay() {
    return job.delay;
  }

  public ZoneId zone() {
    return job.zone;
  }

  /** Where the list of scopes comes from, as a scope's state records it. */
  @Internal
  public String fetcherName() {
    return job.fetcher == null ? "meters" : job.fetcher.name();
  }

  @Internal
  public String collectorName() {
    return job.collectorName;
  }

  /** The ledger's URL, which may hold a password; null leaves the place to the caller. */
  public @Nullable String database() {
    return job.database;
  }

  /** Whether a hashmap mapping that is posted with no start prices the past too. */
  @Internal
  public boolean undatedMappings() {
    return job.undatedMappings;
  }

  /** Who sends the bill, or empty. */
  public String issuer() {
    return job.issuer;
  }

  /** {@code metrics.yml} as JSON, with an entry for each of the other meters. */
  @Internal
  public String metricsJson() {
    return new ObjectMapper().valueToTree(Map.of("metrics", job.metrics)).toString();
  }

  /** The port that {@code cloudkitty.conf} gives the API; null without such a file. */
  @Internal
  public @Nullable Integer apiPort() {
    return job.apiPort;
  }

  @Internal
  public ApiSettings api() {
    return job.api;
  }

  @Internal
  public Role role() {
    return job.role;
  }

  /** How long the service keeps rated data; null means for ever. */
  public @Nullable Duration retention() {
    return job.retention;
  }

  /** What a scope may spend in a month; null if it has no budget. */
  public @Nullable BigDecimal budget(String scope) {
    return job.budgets.getOrDefault(scope, job.defaultBudget);
  }

  /** The scopes that have a budget of their own. */
  public Set<String> budgeted() {
    return Set.copyOf(job.budgets.keySet());
  }

  /** Whether costs go to the config's writer. */
  @Internal
  public boolean writesCosts() {
    return job.writesCosts;
  }

  /** The server that the meters ask; null if they go through Aetos. */
  public @Nullable Connection datasource() {
    return job.datasource;
  }

  /**
   * Reads another price list for these meters, as {@code rating.prices} would read its file.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG} if it is wrong
   */
  @Internal
  public PriceList readPrices(ConfigFile file, Consumer<ConfigWarning> warnings) {
    return PriceSection.readOther(file, job, warnings);
  }

  @Internal
  public AccessSettings access() {
    return job.access;
  }

  /**
   * A builder that has all of these settings. Loads TLS files, but opens no socket.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG} if such a file cannot be used
   */
  public Tally.Builder tally(Ledger ledger) {
    Tally.Builder builder =
        Tally.builder()
            .ledger(ledger)
            .scopeKey(job.scopeKey)
            .collectorName(job.collectorName)
            .period(job.period)
            .delay(job.delay)
            .zone(job.zone)
            .maxThreads(job.maxThreads)
            .collectTimeout(job.collectTimeout)
            .rates(job.rates)
            .startFresh(job.startsFresh)
            .reprocesses(job.reprocesses);
    job.meters.forEach(builder::meter);
    Optional.ofNullable(job.prices).ifPresent(builder::prices);
    Optional.ofNullable(job.start).ifPresent(builder::start);
    Optional.ofNullable(job.retention).ifPresent(builder::retention);
    if (job.fetcher != null) {
      builder.fetcher(job.fetcher.open(builder::onClose));
    }
    if (job.datasource != null) {
      return builder.datasource(job.datasource);
    }
    RatingDraft.Aetos aetos = Objects.requireNonNull(job.aetos);
    VectorSource source =
        new AetosSource(aetos.keystone(), aetos.endpoint(), aetos.region(), job.collectTimeout);
    return builder
        .onClose(source::close)
        .sources(
            source,
            (query, range, receiver) -> {
              throw new TallywatchException(
                  ErrorKind.BAD_CONFIG, "through Aetos only the meters of metrics.yml can be read");
            });
  }

  /** Whether processes on other machines reach the same ledger. */
  boolean sharesLedger() {
    return job.database != null && job.database.strip().matches("(?is)(mysql|mariadb)\\b.*");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RatingSettings that && job.values().equals(that.job.values());
  }

  @Override
  public int hashCode() {
    return job.values().hashCode();
  }
}
