package io.tallywatch.config;

import io.tallywatch.core.Connection;
import io.tallywatch.core.internal.Internal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the service's own telemetry goes.
 *
 * @param pull the same as {@link ServerSettings#pull}
 */
@Internal
public record MonitoringSettings(
    ServerSettings.@Nullable Address pull, @Nullable Push push, List<OtlpSettings> otlp) {
  public MonitoringSettings {
    otlp = List.copyOf(otlp);
  }

  /**
   * A server that is sent the metrics.
   *
   * @param frequency null turns the timer off
   * @param extraLabels those that the config gives, with no defaults
   */
  public record Push(
      Connection connection, @Nullable Duration frequency, Map<String, String> extraLabels) {
    public Push {
      extraLabels = Map.copyOf(extraLabels);
    }
  }
}
