package io.tallywatch.app;

import static io.tallywatch.app.cloudkitty.ApiClient.escaped;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.app.cloudkitty.ApiClient;
import io.tallywatch.config.ConfigFiles;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.console.Version;
import io.tallywatch.models.Models;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Promtool;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** vmanomaly's routes, on a service under a path prefix. */
class WebApiTest {
  private static final String TASKS = "/api/v1/anomaly_detection/tasks";
  private static final long START = 1_780_000_200;
  private static final long END = START + 3 * 86_400;
  private static final String RANGE = "&step=5m&start=%d&end=%d".formatted(START, END);

  @TempDir static Path folder;
  private static VictoriaMetrics vm;
  private static Served service;
  private static ApiClient api;

  @BeforeAll
  static void start() throws IOException {
    vm = VictoriaMetrics.start();
    Random random = new Random(1);
    for (String host : List.of("calm", "spiky")) {
      double[] values =
          IntStream.rangeClosed(0, 864)
              .mapToDouble(i -> 50 + 10 * Math.sin(i * Math.PI / 144) + random.nextGaussian())
              .toArray();
      values[700] += host.equals("spiky") ? 500 : 0;
      vm.importSeries(
          List.of(
              RawSeries.of(
                  Map.of("__name__", "load", "host", host), START * 1000, 300_000, values)));
    }
    service =
        serve(
            """
        reader: {datasource_url: '%s', sampling_period: 5m, queries: {q: {expr: load, detection_direction: above_expected}}}
        schedulers: {s: {infer_every: 1h, fit_window: 1h}}
        models: {m: {class: zscore_online, z_threshold: 4}}
        writer: {class: noop}
        server: {path_prefix: tw}
        """
                .formatted(vm.url()));
    api = new ApiClient(service.url());
  }

  private static Served serve(String yaml) throws IOException {
    return new Served(
        Map.of(),
        Files.writeString(Files.createTempFile(folder, "config", ".yaml"), yaml),
        "--listen=127.0.0.1:0");
  }

  @AfterAll
  static void stop() {
    service.close();
    vm.close();
  }

  private static JsonNode finished(ApiClient client, String route, String body, String... headers) {
    String path =
        route + "/" + client.send("POST", route, body, headers).is(200).path("task_id").asText();
    Eventually.holds(
        () ->
            assertThat(client.send("GET", path, "", headers).is(200).path("status").asText())
                .isNotEqualTo("running"));
    return client.send("GET", path, "", headers).is(200);
  }

  @Test
  void aBacktestGivesTheScoresOfItsExportedConfig() throws Exception {
    String model = "{\"class\":\"mad_online\",\"threshold\":5,\"min_dev_from_expected\":3}";
    JsonNode task =
        finished(
            api,
            TASKS,
            "{\"query\":\"load\",\"step\":\"5m\",\"start_infer_s\":%d,\"end_infer_s\":%d,\"model_spec\":%s}"
                .formatted(START + 86_400, END, model));
    String exported =
        api.get("/api/vmanomaly/config.yaml?query=load&step=5m&model_spec=" + escaped(model))
            .text();
    Path config = Files.writeString(folder.resolve("exported.yaml"), exported);
    InProcess.run("check", "--strict", config).succeeded();
    String backtest =
        "schedulers: {b: {class: backtesting, from_s: %d, to_s: %d, fit_window: 1d, fit_every: 1d, inference_only: true}}\nmodels: {mad_online: {schedulers: [b]}}";
    InProcess.run(
            config,
            Files.writeString(folder.resolve("b.yaml"), backtest.formatted(START + 86_400, END)))
        .succeeded();

    JsonNode first = task.at("/result_data/data/series/0");
    List<Double> written = vm.export("anomaly_score{host=\"spiky\"}").get(0).values();
    assertThat(first.path("labels").toString()).isEqualTo("{\"host\":\"spiky\"}");
    assertThat(first.path("anomalies").asInt()).isEqualTo(1);
    assertThat(first.path("anomaly_score")).hasSize(577).hasSameSizeAs(written);
    for (int i = 0; i < written.size(); i++) {
      assertThat(first.path("anomaly_score").get(i).asDouble())
          .isCloseTo(written.get(i), within(1e-5));
    }
    assertThat(api.get(TASKS + "?status=done").is(200).path("tasks").findValuesAsText("task_id"))
        .contains(task.path("task_id").asText());
  }

  @Test
  void anExportKeepsAnyQueryAsText() throws Exception {
    String query = "load{a=\"%{HOME} {{ query \\\"up\\\" }}\"}\n# x: 'y'";
    Path rule =
        Files.writeString(
            folder.resolve("rule.yaml"),
            api.get(
                    "/api/vmanomaly/example-alert-rule.yaml?anomaly_threshold=2.5&query="
                        + escaped(query))
                .text());
    Path config =
        Files.writeString(
            folder.resolve("odd.yaml"),
            api.get("/api/vmanomaly/config.yaml?query=" + escaped(query)).text());

    assertThat(Promtool.run("check", "rules", rule.toString())).contains("SUCCESS");
    assertThat(rule).content().contains("> 2.5").doesNotContain("{{ query");
    assertThat(
            new ConfigLoader(Map.of("HOME", "x"), Models.load())
                .load(ConfigFiles.read(List.of(config)))
                .watches()
                .get(0)
                .inputs()
                .get(0)
                .query()
                .expr())
        .isEqualTo(query);
  }

  @Test
  void theServerDescribesItself() {
    assertThat(api.get("/api/v1/server/queries").text()).isEqualTo("{\"q\":\"load\"}");
    assertThat(api.get("/api/v1/server/buildinfo").is(200).path("vmanomaly").asText())
        .isEqualTo(Version.text());
    JsonNode model = api.get("/api/v1/server/models").is(200).at("/models/m");
    assertThat(model.path("model_configuration").toString())
        .isEqualTo("{\"class\":\"zscore_online\",\"z_threshold\":4}");
    assertThat(model.at("/queries/q/detection_direction").asText()).isEqualTo("above_expected");
    assertThat(model.path("is_online").asBoolean()).isTrue();
    assertThat(api.get("/api/v1/server/datasource").is(200).path("datasource_url").asText())
        .isEqualTo(vm.url());
    assertThat(
            api.get("/api/v1/compatibility").is(200).at("/global_check/is_compatible").asBoolean())
        .isTrue();
    assertThat(api.get("/presets/dashboard.json").is(200).has("panels")).isTrue();
    assertThat(api.get("/presets/vmanomaly_alerts.yml").text()).contains("anomaly_score");
    assertThat(api.get("/presets/awesome_alerts.yml").text()).contains("node_memory");
  }

  @Test
  void eachModelHasASchemaAndASpecIsChecked() {
    for (JsonNode name : api.get("/api/v1/models").is(200).path("models")) {
      JsonNode properties =
          api.get("/api/v1/model/schema?model_class=" + name.asText()).is(200).path("properties");
      assertThat(properties.size()).as(name.asText()).isGreaterThan(2);
    }
    JsonNode threshold =
        api.get("/api/v1/model/schema?model_class=zscore_online")
            .is(200)
            .at("/properties/z_threshold");
    assertThat(threshold.toString()).isEqualTo("{\"type\":\"number\",\"default\":2.5}");
    assertThat(
            api.send(
                    "POST",
                    "/api/v1/model/validate",
                    "{\"class\":\"zscore_online\",\"z_threshold\":2.5,\"decai\":1}")
                .is(201)
                .path("warnings")
                .toString())
        .contains("did you mean 'decay'");
  }

  @Test
  void aConfigIsValidatedWithoutItsSecretsComingBack() {
    String config =
        "{\"preset\":\"node-exporter\",\"reader\":{\"datasource_url\":\"http://a\",\"user\":\"u\",\"password\":\"s3cret\"},\"writer\":{\"datasource_url\":\"http://a\"}}";

    ApiClient.Reply reply = api.send("POST", "/api/v1/config/validate", config);

    assertThat(reply.is(200).path("is_valid").asBoolean()).isTrue();
    assertThat(reply.text()).contains("page_faults").doesNotContain("s3cret");
  }

  @Test
  void queriesArePassedOnDescribedAndTuned() {
    JsonNode result = api.get("/api/v1/query?query=load" + RANGE).is(200).at("/data/result");
    JsonNode traits =
        api.get("/api/v1/timeseries/characteristics?query=load&verbose=true" + RANGE)
            .is(200)
            .path("data");
    JsonNode tuned =
        finished(
            api,
            "/api/v1/autotune/tasks",
            "{\"query\":\"load\",\"step\":\"5m\",\"start\":%d,\"end\":%d,\"tuned_class_name\":\"zscore_online\",\"anomaly_percentage\":0.02,\"frozen_params\":{\"decay\":0.99}}"
                .formatted(START, END));

    assertThat(result.findValuesAsText("host")).containsExactly("calm", "spiky");
    assertThat(result.at("/0/values")).hasSize(865);
    assertThat(traits.at("/details/0/daily").asDouble()).isGreaterThan(0.8);
    assertThat(traits.at("/details/1/spike_share").asDouble()).isPositive();
    JsonNode model = tuned.at("/result_data/data/modelConfig");
    assertThat(model.path("decay").asDouble()).as(tuned.toString()).isEqualTo(0.99);
    assertThat(model.path("z_threshold").asDouble()).isBetween(1.0, 4.0);
    assertThat(
            api.send("POST", "/api/v1/model/validate", model.toString()).is(201).path("warnings"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /api/v1/model/validate | {"class":"zscore_onlin"} | 422 | did you mean 'zscore_online'
          /api/v1/model/validate | {"class":"zscore_online","z_threshold":-1} | 422 | model_spec: z_threshold
          /api/v1/config/validate | {"reader":{}} | 422 | is missing
          /api/v1/config/validate | {"rating":{"datasource":"http://a","scope_label":"a","meters":{"m":{"query":"m","unit":"u"}},"prices":"/etc/hostname"}} | 422 | no such file
          /api/v1/query | {"query":"load{"} | 422 | load{
          /api/v1/query | {"query":"load","step":"1s","start":1} | 422 | raise the step
          /api/v1/query | {"query":"load","step":"soon"} | 400 | 'step'
          /api/v1/query | {"query":"load","start":5,"end":4} | 422 | must end after
          /api/v1/query | {"query":"load","datasource_type":"vmlogs"} | 400 | must be vm
          /api/v1/query | {"query":"load","tenant_id":"7"} | 403 | not configured
          /api/v1/anomaly_detection/tasks | {"query":"load","fit_every":"1s"} | 422 | raise fit_every
          /api/v1/anomaly_detection/tasks | {"querry":"load"} | 400 | unknown member
          /api/v1/autotune/tasks | {"query":"load","tuned_class_name":"peer_outlier"} | 422 | single series
          /api/v1/costs/what-if | {} | 404 | nothing at
          """)
  void aBadRequestIsToldWhatIsWrong(String path, String body, int status, String words) {
    assertThat(api.send("POST", path, body).is(status).path("detail").asText()).contains(words);
  }

  @Test
  void noRequestReachesAServerThatIsNotConfigured() throws IOException {
    try (MockWebServer other = new MockWebServer()) {
      other.start(InetAddress.getLoopbackAddress(), 0);
      String there = "127.0.0.1:" + other.getPort();
      for (String url :
          List.of(
              "http://" + there,
              vm.url() + "@" + there,
              vm.url() + "/../x",
              vm.url() + "/internal/force_flush?")) {
        String body = "{\"query\":\"load\",\"datasource_url\":\"%s\"".formatted(url);
        api.send("POST", "/api/v1/query", body + "}").is(403);
        api.send("POST", TASKS, body + "}").is(403);
        api.send("POST", "/api/v1/autotune/tasks", body + ",\"tuned_class_name\":\"std\"}").is(403);
        api.get("/api/v1/timeseries/characteristics?query=load&datasource_url=" + escaped(url))
            .is(403);
      }
      assertThat(
              api.get("/api/vmanomaly/config.yaml?query=load&datasource_url=http://" + there)
                  .text())
          .contains(there);
      assertThat(other.getRequestCount()).isZero();
    }
  }

  @Test
  void everyRouteIsInTheDocumentAndClosedToStrangers() throws Exception {
    JsonNode document = api.get("/openapi.json").is(200);
    assertThat(document.at("/servers/0/url").asText()).isEqualTo("/tw");
    assertThat(document.path("paths").size()).isGreaterThan(20);
    document
        .path("paths")
        .forEachEntry(
            (path, methods) ->
                methods
                    .fieldNames()
                    .forEachRemaining(
                        method -> {
                          String verb = method.toUpperCase(Locale.ROOT);
                          String url = path.replace("{id}", "x");
                          assertThat(api.send(verb, url, "").text())
                              .as(path)
                              .doesNotContain("there is nothing at", "takes only");
                          assertThat(
                                  api.send(verb, url, "", "X-Forwarded-For", "192.0.2.1")
                                      .is(403)
                                      .toString())
                              .contains("server.access_token");
                          api.send(verb, url, "", "Sec-Fetch-Site", "cross-site").is(403);
                        }));
    assertThat(Http.get(api.url() + "/vmui/", "X-Forwarded-For", "192.0.2.1").statusCode())
        .isEqualTo(403);
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(api.url()).getPort())) {
      socket
          .getOutputStream()
          .write("GET /tw/api/v1/now HTTP/1.0\r\nHost: rebound.example\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains(" 403 ", "localhost");
    }
  }

  @ParameterizedTest
  @CsvSource({"/, vmui/", "/vmui, vmui/", "/docs, vmui/#/api"})
  void redirectsAreRelative(String path, String target) throws Exception {
    assertThat(Http.get(api.url() + path).headers().firstValue("Location")).hasValue(target);
  }

  @Test
  void theReadersPasswordIsLentOnlyIfTheConfigSaysSo() throws IOException {
    String yaml =
        "preset: ui\nreader: {datasource_url: '%s', user: u, password: s3cret}\nserver: {access_token: ours, use_reader_connection_settings: %s}";
    String[] token = {"X-Auth-Token", "ours"};
    try (VictoriaMetrics guarded =
        VictoriaMetrics.start("-httpAuth.username=u", "-httpAuth.password=s3cret")) {
      try (Served lending = serve(yaml.formatted(guarded.url(), true))) {
        ApiClient client = new ApiClient(lending.url());
        client.get("/api/v1/query?query=1").is(401);
        assertThat(
                client.send("GET", "/api/v1/query?query=1", "", token).is(200).at("/data/result"))
            .hasSize(1);
      }
      try (Served keeping = serve(yaml.formatted(guarded.url(), false))) {
        ApiClient client = new ApiClient(keeping.url());
        String passing = "/api/v1/query?query=1&pass_auth_headers=true";
        assertThat(client.send("GET", "/api/v1/query?query=1", "", token).is(502).toString())
            .contains("use_reader_connection_settings")
            .doesNotContain("s3cret");
        client
            .send("GET", passing, "", "X-Auth-Token", "ours", "Authorization", "Basic dTpzM2NyZXQ=")
            .is(200);
        client.send("GET", passing, "", "Authorization", "Bearer ours").is(400);
      }
    }
  }

  @Test
  void aTaskThatHangsHoldsItsPlaceUntilItIsCancelled() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Served own =
            serve(
                "preset: ui\nserver: {max_concurrent_tasks: 1, datasources: [{datasource_url: 'http://127.0.0.1:%d', timeout: 10m}]}"
                    .formatted(silent.getLocalPort()))) {
      ApiClient client = new ApiClient(own.url());
      String path =
          TASKS
              + "/"
              + client.send("POST", TASKS, "{\"query\":\"up\"}").is(200).path("task_id").asText();

      client.send("POST", TASKS, "{\"query\":\"up\"}").is(429);
      assertThat(client.send("DELETE", path, "").is(200).path("canceled").asBoolean()).isTrue();

      assertThat(client.get(path).is(200).path("status").asText()).isEqualTo("canceled");
      Eventually.holds(
          () ->
              assertThat(
                      client
                          .get("/api/v1/anomaly_detection/limits")
                          .is(200)
                          .path("available")
                          .asInt())
                  .isEqualTo(1));
    }
  }
}
