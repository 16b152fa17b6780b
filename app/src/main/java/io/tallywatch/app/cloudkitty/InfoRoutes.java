package io.tallywatch.app.cloudkitty;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Router;
import io.tallywatch.rating.CloudKittyMeter;
import io.tallywatch.rating.Meter;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** What is metered. */
final class InfoRoutes {
  private final List<? extends Meter> meters;
  private final String metricsJson;

  InfoRoutes(List<? extends Meter> meters, String metricsJson) {
    this.meters = meters;
    this.metricsJson = metricsJson;
  }

  void addTo(Router router) {
    // CloudKitty checks the metrics' policy rules under the older name too.
    for (String path : List.of("/v1/info/metrics", "/v1/info/services")) {
      router.get(path, this::list);
      router.get(path + "/{type}", this::get);
    }
    router.get("/v1/info/config", this::config);
  }

  private void list(Call call) throws IOException {
    call.require("info:list_metrics_info");
    call.query();
    call.reply(200, Map.of("metrics", meters.stream().map(InfoRoutes::describe).toList()));
  }

  private void get(Call call) throws IOException {
    call.require("info:get_metric_info");
    call.query();
    String type = call.path("type");
    Meter meter =
        meters.stream()
            .filter(candidate -> candidate.type().equals(type))
            .findFirst()
            .orElseThrow(
                () -> new ApiException(404, "there is no metric " + ApiException.quote(type)));
    call.reply(200, describe(meter));
  }

  private static Map<String, Object> describe(Meter meter) {
    List<String> metadata = meter instanceof CloudKittyMeter entry ? entry.metadata() : List.of();
    return Map.of("metric_id", meter.type(), "unit", meter.unit(), "metadata", metadata);
  }

  private void config(Call call) throws IOException {
    call.require("info:get_config");
    call.query();
    call.stream(json -> json.writeRawValue(metricsJson));
  }
}
