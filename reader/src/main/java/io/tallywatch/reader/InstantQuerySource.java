package io.tallywatch.reader;

import io.tallywatch.core.Connection;
import io.tallywatch.core.Labels;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.VectorSource;
import io.tallywatch.core.internal.Endpoint;
import io.tallywatch.reader.internal.InstantQuery;
import java.time.Instant;
import java.util.function.BiConsumer;

/**
 * Asks VictoriaMetrics or Prometheus instant queries. Thread-safe.
 *
 * <pre>{@code
 * try (VectorSource source = new InstantQuerySource(Connection.to("http://localhost:8428"))) {
 *   source.query("sum(up) by (job)", time, (labels, value) -> System.out.println(value));
 * }
 * }</pre>
 *
 * <p>A reply that is partial or comes with warnings is a failure.
 */
public final class InstantQuerySource implements VectorSource {
  private final Endpoint endpoint;

  /**
   * Loads the TLS files, but opens no socket.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG} if one of them cannot be used
   */
  public InstantQuerySource(Connection connection) {
    this.endpoint = new Endpoint(connection);
  }

  @Override
  public void query(String expression, Instant time, BiConsumer<Labels, String> receiver) {
    InstantQuery.ask(endpoint, expression, time, receiver);
  }

  @Override
  public void close() {
    endpoint.close();
  }

  /** The base URL, safe to log. */
  @Override
  public String toString() {
    return endpoint.toString();
  }
}
