package io.tallywatch.writer;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import org.jspecify.annotations.Nullable;

/**
 * How an {@link ImportSink} or a {@link RemoteWriteSink} sends.
 *
 * <pre>{@code
 * PushSettings.of(Connection.to("http://vminsert:8480").withTenant("7")).withRetries(3);
 * }</pre>
 *
 * @param path the API's path, below the URL and any tenant; null for the sink's standard one
 * @param retries how often a request is repeated after a transient failure
 * @param compression for {@link ImportSink}; remote write is always compressed with Snappy
 */
public record PushSettings(
    Connection connection, @Nullable String path, int retries, Compression compression) {

  /** Whether to compress requests. */
  public enum Compression {
    NONE,
    /** Worth it only on a slow or metered link: it takes several times the CPU of all else. */
    GZIP
  }

  public PushSettings {
    if (path != null && (path.isBlank() || path.matches("(?s).*([?#]|://).*"))) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG, "import_json_path must be a plain path, such as /api/v1/import");
    }
    if (retries < 0) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG, "connection_retry_attempts must not be negative, got " + retries);
    }
  }

  /** The standard path, one retry and no compression. */
  public static PushSettings of(Connection connection) {
    return new PushSettings(connection, null, 1, Compression.NONE);
  }

  public PushSettings withConnection(Connection connection) {
    return new PushSettings(connection, path, retries, compression);
  }

  public PushSettings withPath(@Nullable String path) {
    return new PushSettings(connection, path, retries, compression);
  }

  public PushSettings withRetries(int retries) {
    return new PushSettings(connection, path, retries, compression);
  }

  public PushSettings withCompression(Compression compression) {
    return new PushSettings(connection, path, retries, compression);
  }
}
