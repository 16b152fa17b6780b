package io.tallywatch.config;

import io.tallywatch.core.Connection;
import io.tallywatch.core.internal.Internal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One exporter of {@code monitoring.otlp}.
 *
 * @param name what logs and metrics call it
 * @param endpoints the whole URL for each signal that is to be sent
 * @param tokenFile holds a bearer token. Loading the config does not open it
 * @param resourceAttributes for what this exporter sends, and no other
 */
@Internal
public record OtlpSettings(
    String name,
    Protocol protocol,
    Map<Signal, URI> endpoints,
    Map<String, String> headers,
    @Nullable Path tokenFile,
    boolean gzip,
    Map<String, String> resourceAttributes,
    Connection.Tls tls,
    Duration timeout) {

  /** How requests are framed. */
  public enum Protocol {
    HTTP_PROTOBUF,
    GRPC
  }

  /** A kind of telemetry. */
  public enum Signal {
    TRACES,
    METRICS,
    LOGS
  }

  public OtlpSettings {
    endpoints = Map.copyOf(endpoints);
    headers = Map.copyOf(headers);
    resourceAttributes = Map.copyOf(resourceAttributes);
  }

  /** The name alone, since headers and URLs may hold secrets. */
  @Override
  public String toString() {
    return name;
  }
}
