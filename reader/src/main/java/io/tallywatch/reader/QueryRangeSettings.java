package io.tallywatch.reader;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.time.Duration;
import java.util.List;

/**
 * How a {@link QueryRangeSource} asks its server.
 *
 * <pre>{@code
 * QueryRangeSettings.of(Connection.to("http://vmselect:8481").withTenant("7"))
 *     .withExtraFilters(List.of("{env=\"prod\"}"));
 * }</pre>
 *
 * @param queryRangePath the API's path, below the URL and any tenant
 * @param extraFilters selectors that VictoriaMetrics adds to every query; several are OR-ed
 * @param latencyOffset how old a point must be to count as final
 * @param retries how often a request is repeated after a transient failure
 */
public record QueryRangeSettings(
    Connection connection,
    String queryRangePath,
    List<String> extraFilters,
    Duration latencyOffset,
    int retries,
    Compression compression) {

  /** Whether to ask for compressed replies. */
  public enum Compression {
    /** Gzip, except on loopback, where it only costs time. */
    AUTO,
    GZIP,
    NONE
  }

  public QueryRangeSettings {
    extraFilters = List.copyOf(extraFilters);
    if (queryRangePath.isBlank() || queryRangePath.matches("(?s).*([?#]|://).*")) {
      throw bad("query_range_path must be a plain path, such as /api/v1/query_range");
    }
    if (extraFilters.stream().anyMatch(String::isBlank)) {
      throw bad("each of extra_filters must be a selector, such as {env=\"prod\"}");
    }
    if (latencyOffset.isNegative()) {
      throw bad("latency_offset must not be negative");
    }
    if (retries < 0) {
      throw bad("retries must not be negative, got " + retries);
    }
  }

  /** The standard path, no filters, a latency offset of 1 ms, 3 retries, automatic compression. */
  public static QueryRangeSettings of(Connection connection) {
    return new QueryRangeSettings(
        connection, "/api/v1/query_range", List.of(), Duration.ofMillis(1), 3, Compression.AUTO);
  }

  public QueryRangeSettings withConnection(Connection connection) {
    return new QueryRangeSettings(
        connection, queryRangePath, extraFilters, latencyOffset, retries, compression);
  }

  public QueryRangeSettings withQueryRangePath(String queryRangePath) {
    return new QueryRangeSettings(
        connection, queryRangePath, extraFilters, latencyOffset, retries, compression);
  }

  public QueryRangeSettings withExtraFilters(List<String> extraFilters) {
    return new QueryRangeSettings(
        connection, queryRangePath, extraFilters, latencyOffset, retries, compression);
  }

  public QueryRangeSettings withLatencyOffset(Duration latencyOffset) {
    return new QueryRangeSettings(
        connection, queryRangePath, extraFilters, latencyOffset, retries, compression);
  }

  public QueryRangeSettings withRetries(int retries) {
    return new QueryRangeSettings(
        connection, queryRangePath, extraFilters, latencyOffset, retries, compression);
  }

  public QueryRangeSettings withCompression(Compression compression) {
    return new QueryRangeSettings(
        connection, queryRangePath, extraFilters, latencyOffset, retries, compression);
  }

  private static TallywatchException bad(String message) {
    return new TallywatchException(ErrorKind.BAD_CONFIG, message);
  }
}
