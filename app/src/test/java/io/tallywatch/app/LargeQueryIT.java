package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.app.cloudkitty.ApiClient;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeQueryIT {
  private static final long START = 1_780_000_200;
  private static final int MINUTES = 7 * 1440;

  @Test
  void aWeekOfAThousandSeriesIsRankedPagedAndThinnedInASmallHeap(@TempDir Path folder)
      throws Exception {
    try (VictoriaMetrics vm = VictoriaMetrics.start();
        Program service =
            Program.start(
                folder,
                Files.writeString(
                    folder.resolve("ui.yaml"),
                    "preset: ui\nserver: {datasources: ['%s']}".formatted(vm.url())),
                "--listen=127.0.0.1:0")) {
      // The server multiplies one wavy series by 1,000 sparse ones, which spares importing them
      // all.
      double[] wave = new Random(1).doubles(MINUTES + 1, 10, 11).toArray();
      List<RawSeries> all =
          new ArrayList<>(
              List.of(RawSeries.of(Map.of("__name__", "wave"), START * 1000, 60_000, wave)));
      IntStream.range(0, 1000)
          .forEach(
              id ->
                  all.add(
                      RawSeries.of(
                          Map.of("__name__", "size", "id", "" + id),
                          START * 1000 - 60_000,
                          1,
                          1 + id % 3)));
      all.add(
          RawSeries.of(
              Map.of("__name__", "spike", "id", "777"), (START + 60 * 7001) * 1000, 1, 400));
      vm.importSeries(all);
      ApiClient api = new ApiClient(service.url());
      String body =
          """
          {"query": "sum by (id) (last_over_time(spike[1m])) or on (id) (last_over_time(size[8d]) * scalar(wave))", "step": "1m",
           "start_infer_s": %d, "end_infer_s": %d, "fit_window": "1h", "fit_every": "1000d", "model_spec": {"class": "zscore_online", "z_threshold": 5}}
          """
              .formatted(START, START + 60 * MINUTES);

      String task =
          "/api/v1/anomaly_detection/tasks/"
              + api.send("POST", "/api/v1/anomaly_detection/tasks", body)
                  .is(200)
                  .path("task_id")
                  .asText();
      Eventually.holds(
          Duration.ofMinutes(3),
          () -> assertThat(api.get(task).is(200).path("status").asText()).isNotEqualTo("running"));

      JsonNode reply = api.get(task + "?limit=3&points=300").is(200);
      JsonNode first = reply.at("/result_data/data/series/0");
      assertThat(reply.at("/result_data/stats/points").asLong())
          .as(reply.path("error").toString())
          .isEqualTo(1000L * (MINUTES + 1));
      assertThat(reply.at("/result_data/data/series")).hasSize(3);
      assertThat(first.at("/labels/id").asText()).isEqualTo("777");
      assertThat(first.path("times").size()).isBetween(60, 300);
      assertThat(first.path("times").valueStream().map(JsonNode::asLong))
          .contains(START + 60 * 7001);
      assertThat(first.path("y").valueStream().map(JsonNode::asDouble)).contains(400.0);
      assertThat(
              api.get(task + "?offset=999&sort=labels")
                  .is(200)
                  .at("/result_data/data/series")
                  .findValuesAsText("id"))
          .containsExactly("999");
    }
  }
}
