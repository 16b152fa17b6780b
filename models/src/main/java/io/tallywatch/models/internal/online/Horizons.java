package io.tallywatch.models.internal.online;

import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.Scalars;
import java.util.List;

/**
 * The {@code forecast_at} key.
 *
 * @param names each horizon as the user spelled it
 * @param millis each horizon's length
 */
public record Horizons(List<String> names, List<Long> millis) {
  private static final int MOST = 100;

  public static Horizons read(Parameters parameters) {
    List<String> names =
        parameters.list("forecast_at", String::strip).orElse(List.of()).stream()
            .distinct()
            .toList();
    parameters.require(
        "forecast_at",
        names.size() <= MOST
            && parameters.list("forecast_at", Scalars::duration).orElse(List.of()).stream()
                .allMatch(horizon -> horizon.toMillis() > 0),
        "must be at most %d durations above 0".formatted(MOST));
    return new Horizons(
        names, names.stream().map(name -> Scalars.duration(name).toMillis()).toList());
  }
}
