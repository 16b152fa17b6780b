package io.tallywatch.reader.internal;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.VectorSource;
import io.tallywatch.core.internal.Endpoint;
import io.tallywatch.reader.keystone.KeystoneSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Instant queries through Aetos, the proxy that puts Keystone in front of Prometheus. Thread-safe.
 * It contacts nothing until it is used.
 */
public final class AetosSource implements VectorSource {
  private static final String SERVICE = "metric-storage";

  private final KeystoneSession session;
  private final KeystoneClient keystone;
  private final Connection.Tls tls;
  private final String facing;
  private final @Nullable String region;
  private final Duration timeout;

  // By URL: the catalogue may move the service while queries to its old place are in flight.
  private final Map<String, Endpoint> endpoints = new HashMap<>();
  private boolean closed;

  /**
   * @param facing the catalogue's interface: {@code public}, {@code internal} or {@code admin}
   * @param region null for any
   */
  public AetosSource(
      KeystoneSettings settings, String facing, @Nullable String region, Duration timeout) {
    this.session = new KeystoneSession(settings, Clock.systemUTC());
    this.keystone = new KeystoneClient(session);
    this.tls = settings.connection().tls();
    this.facing = facing;
    this.region = region;
    this.timeout = timeout;
  }

  @Override
  public void query(String expression, Instant time, BiConsumer<Labels, String> receiver) {
    Endpoint aetos = open(keystone.endpoint(SERVICE, facing, region));
    session.withToken(
        token -> {
          InstantQuery.askAetos(aetos, token, session::requireAccepted, expression, time, receiver);
          return true;
        });
  }

  private synchronized Endpoint open(String url) {
    if (closed) {
      throw new TallywatchException(
          ErrorKind.UNAVAILABLE, "the client for %s has been closed".formatted(this));
    }
    return endpoints.computeIfAbsent(
        url, place -> new Endpoint(Connection.to(place).withTls(tls).withTimeout(timeout)));
  }

  @Override
  public synchronized void close() {
    closed = true;
    keystone.close();
    endpoints.values().forEach(Endpoint::close);
  }

  @Override
  public String toString() {
    return "%s in the catalogue at %s".formatted(SERVICE, session);
  }
}
