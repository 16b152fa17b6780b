package io.tallywatch.app.demo;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.tallywatch.app.wire.Json;
import io.tallywatch.app.wire.Matrix;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Serves the sample cloud on loopback, as a Prometheus would. */
final class SampleServer implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final SampleCloud cloud;
  private final Javalin javalin;

  SampleServer(SampleCloud cloud) {
    this.cloud = cloud;
    javalin =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  config.startup.showOldJavalinVersionWarning = false;
                  config.startup.startupWatcherEnabled = false;
                  config.routes.get(
                      "/api/v1/status/buildinfo",
                      request -> request.result("{\"revision\":\"demo\"}"));
                  config.routes.get(
                      "/api/v1/query_range", request -> answer(request, request::queryParam));
                  config.routes.post(
                      "/api/v1/query_range", request -> answer(request, request::formParam));
                })
            .start("127.0.0.1", 0);
  }

  String url() {
    return "http://127.0.0.1:" + javalin.port();
  }

  private void answer(Context request, Function<String, @Nullable String> parameters)
      throws IOException {
    ToDoubleFunction<String> millis =
        name -> 1000 * Double.parseDouble(String.valueOf(parameters.apply(name)));
    List<Series> found = new ArrayList<>();
    try {
      cloud.read(
          Query.of(
              "demo",
              String.valueOf(parameters.apply("query")),
              Duration.ofMillis((long) millis.applyAsDouble("step"))),
          new TimeRange((long) millis.applyAsDouble("start"), (long) millis.applyAsDouble("end")),
          found::add);
    } catch (TallywatchException | NumberFormatException e) {
      Json.send(
          request,
          400,
          Map.of(
              "status", "error", "errorType", "bad_data", "error", String.valueOf(e.getMessage())));
      return;
    }
    try (JsonGenerator json =
        JSON.createGenerator(request.contentType("application/json").res().getOutputStream())) {
      Matrix.write(json, found);
    }
  }

  @Override
  public void close() {
    javalin.stop();
  }
}
