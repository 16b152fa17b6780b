package io.tallywatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.app.http.Routes;
import io.tallywatch.app.http.WebServer;
import io.tallywatch.console.Address;
import io.tallywatch.console.Console;
import io.tallywatch.console.Logs;
import io.tallywatch.core.Query;
import io.tallywatch.core.Source;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.Schedule;
import io.tallywatch.engine.Watch;
import io.tallywatch.models.Models;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Outcome;
import io.tallywatch.testkit.Program;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceTest {
  private static final String SCRAPE = "{class: scrape}";

  @TempDir Path folder;
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final Console console = new Console(Map.of(), new ByteArrayOutputStream(), log, false);
  private FutureTask<Integer> service;

  private Path config(String writer) throws IOException {
    Path data = Files.writeString(folder.resolve("x.csv"), "time,v\n1700000000,1\n1700000100,2\n");
    String reader =
        "{class: file, sampling_period: 1m, queries: {q: {expr: '%s'}}}".formatted(data);
    return Configs.write(folder, reader, Configs.ONCE, Configs.ZSCORE, writer);
  }

  private Path yaml(String text) throws IOException {
    return Files.writeString(folder.resolve("more.yaml"), text);
  }

  private List<String> serve(Path... configs) {
    List<String> args = List.of(configs).stream().map(Path::toString).toList();
    service = new FutureTask<>(() -> Cli.execute(args, console));
    new Thread(service).start();
    Eventually.holds(() -> assertThat(log.toString(UTF_8)).contains("app: started"));
    return Program.urlsIn(log.toString(UTF_8));
  }

  @AfterEach
  void stop() throws Exception {
    if (service != null) {
      console.stop().request();
      assertThat(service.get(1, TimeUnit.MINUTES)).isZero();
    }
  }

  @Test
  void aOneOffRunOpensNoPortAndEndsWithASummary() throws IOException {
    Path scores = folder.resolve("scores.csv");

    Outcome outcome = InProcess.run(config("{class: file, path: '%s'}".formatted(scores)));

    assertThat(outcome.succeeded()).startsWith("Scored 1 point (0 anomalous)").hasLineCount(1);
    assertThat(outcome.err()).doesNotContain("listening");
    assertThat(scores).content().contains("anomaly_score");
  }

  @Test
  void aBacktestWarnsOfNoDataOnlyIfNoSegmentHadAny() throws IOException {
    Path config = config(Configs.NOWHERE);
    String backtest =
        "schedulers: {b: {class: backtesting, from_s: 1699990000, to_s: %d, fit_window: 1h,"
            + " fit_every: 1h, inference_only: true}}\nmodels: {m: {schedulers: [b]}}";

    Outcome late = InProcess.run(config, yaml(backtest.formatted(1_700_000_200)));
    Outcome never = InProcess.run(config, yaml(backtest.formatted(1_699_999_000)));

    assertThat(late.succeeded()).startsWith("Scored 2 points");
    assertThat(late.err()).doesNotContain("no data");
    assertThat(never.err()).containsOnlyOnce("query 'q' has returned no data");
  }

  @Test
  void routesLieUnderThePrefixOnBothPorts() throws Exception {
    String ports =
        "server: {addr: 127.0.0.1, port: 0, path_prefix: tw}\nmonitoring: {pull: {addr: 127.0.0.1, port: %d}}"
            .formatted(Http.freePort());

    List<String> urls = serve(config(SCRAPE), yaml(ports));

    assertThat(urls).hasSize(2).allMatch(url -> url.endsWith("/tw"));
    for (String url : urls) {
      assertThat(Http.get(url + "/health").body()).isEqualTo("{\"status\":\"ok\"}");
      assertThat(Http.get(url.replace("/tw", "/health")).statusCode()).isEqualTo(404);
      Eventually.holds(
          () -> assertThat(Http.get(url + "/scores").body()).contains("anomaly_score{"));
      assertThat(Http.get(url + "/scores", "X-Forwarded-For", "192.0.2.1").body())
          .contains("server.access_token")
          .doesNotContain("anomaly_score");
    }
  }

  @Test
  void aTokenGuardsScoresButNotHealthAndCanBeRotated() throws Exception {
    Path token = Files.writeString(folder.resolve("token"), "first\n");
    String server = "server: {addr: 127.0.0.1, port: 0, access_token_file: '%s'}".formatted(token);

    String url = serve(config(SCRAPE), yaml(server)).get(0);

    assertThat(Http.get(url + "/health").statusCode()).isEqualTo(200);
    assertThat(Http.get(url + "/scores").statusCode()).isEqualTo(401);
    assertThat(Http.get(url + "/scores", "Authorization", "Bearer first").statusCode())
        .isEqualTo(200);
    Files.writeString(token, "second");
    assertThat(Http.get(url + "/scores", "Authorization", "Bearer first").statusCode())
        .isEqualTo(401);
    Files.delete(token);
    assertThat(Http.get(url + "/scores").statusCode()).isEqualTo(500);
  }

  @Test
  void aConfigWithNoJobStaysUp() throws Exception {
    String url = serve(yaml("preset: ui\nserver: {addr: 127.0.0.1, port: 0}")).get(0);

    assertThat(Http.get(url + "/health").statusCode()).isEqualTo(200);
    assertThat(service.isDone()).isFalse();
  }

  @Test
  @SuppressWarnings("try")
  void aLiveJobThatDiesIsRestartedAndNoReasonToFailHealth() throws Exception {
    Duration second = Duration.ofSeconds(1);
    Watch watch =
        Watch.of(
            "m",
            Models.load().create(Models.DEFAULT, Map.of()),
            Query.of("q", "up", second),
            Schedule.periodic(second, second, second));
    Source fatal =
        (query, range, receiver) -> {
          throw new LinkageError("a class is missing");
        };
    Address address = new Address("127.0.0.1", Http.freePort());
    String health = "http://" + address + "/health";
    try (Logs logs = new Logs(console);
        Engine engine = Engine.builder().source(fatal).sink(batch -> {}).watch(watch).build();
        WebServer server =
            new WebServer(
                address,
                new Routes("", engine::status, null, () -> null, () -> false, List::of, out -> {}),
                routes -> {},
                null)) {
      engine.start();

      Eventually.holds(() -> assertThat(engine.status().get(0).restarts()).isPositive());
      assertThat(Http.get(health).statusCode()).isEqualTo(200);
    }
  }

  @Test
  void aPortInUseIsOneMessage() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();

      InProcess.run(config(Configs.NOWHERE), "--listen", address)
          .failedWith(1, address, "--listen");
    }
  }

  @Test
  void loggerLevelsSilenceOnlyTheirOwnPrefix() throws IOException {
    Path levels = yaml("settings: {n_wrokers: 1, logger_levels: {root: error, server: info}}");

    Outcome outcome = InProcess.run(config(Configs.NOWHERE), levels, "--listen", "127.0.0.1:0");

    assertThat(outcome.err()).contains("INFO server: listening").hasLineCount(1);
  }
}
