package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.app.cloudkitty.ApiClient;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.Promtool;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Chromium on the built JAR: the demo, and a service with a token on a real VictoriaMetrics. */
class UiIT {
  private static final String EVIL =
      "<img src=x onerror=\"document.title='hit'\"><script>document.title='hit'</script>";

  @TempDir static Path folder;
  private static Program demo;
  private static Browser browser;

  @BeforeAll
  static void start() throws IOException {
    demo = Program.start(folder, "demo", "--serve", "--seed=7", "--listen=127.0.0.1:0");
    browser = new Browser();
    String url = demo.url();
    Eventually.holds(
        () ->
            assertThat(new ApiClient(url).get("/api/v1/now").is(200).toString())
                .contains("latency_p99_ms")
                .doesNotContain("\"ready\":false"));
  }

  @AfterAll
  static void stop() throws Exception {
    browser.close();
    assertThat(demo.terminate().status()).isZero();
    assertThat(demo.log()).doesNotContain("ERROR");
    assertThat(Path.of(demo.log().replaceFirst("(?s).*the ledger is (\\S+).*", "$1")).getParent())
        .doesNotExist();
  }

  @BeforeEach
  void forgetComplaints() {
    browser.complaints();
  }

  @Test
  void nowRanksAnomaliesAndLeadsToTheirCharts() throws IOException {
    browser.open(demo.url());

    browser.shows(
        "research / gpu",
        "more than expected since",
        "sweep-1",
        "analytics / storage",
        "raw-events",
        "was expected",
        "ready");
    Eventually.holds(
        () -> assertThat(browser.all("article canvas")).hasSameSizeAs(browser.all("article")));
    browser.shoot("now");
    browser.follow("latency");

    browser.shows("Only series with", "in 1 of 1 series");
    assertThat(browser.one("#query").getDomProperty("value")).isEqualTo("latency_p99_ms");
    assertThat(browser.one("#key-detection_direction").getDomProperty("value"))
        .isEqualTo("above_expected");
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void theKeyboardLeadsFromAQueryToAConfigThatPassesCheck() throws Exception {
    browser.open(demo.url() + "/vmui/#/now");
    browser.tabTo("to-explore");
    browser.press(Keys.ENTER);
    browser.shows("Try a model on any query");
    browser.tabTo("model");
    browser.press("mad");
    browser.tabTo("query");
    browser.press("host_load", Keys.ENTER);
    browser.shows("of 24 series", "1 to 6 of 24");
    String summary = browser.one("#summary").getText();

    browser.tabTo("threshold");
    browser.press(Keys.ARROW_RIGHT.toString().repeat(15));
    Eventually.holds(
        () ->
            assertThat(browser.driver.getCurrentUrl())
                .contains("threshold=2.5", "query=host_load"));
    Eventually.holds(() -> assertThat(browser.one("#summary").getText()).isNotEqualTo(summary));
    browser.tabTo("export");
    browser.press(Keys.ENTER);
    browser.shows("class: mad_online", "> 2.5");
    browser.open(browser.driver.getCurrentUrl());
    browser.shows("class: mad_online", "> 2.5", "Threshold 2.5", "of 24 series");
    browser.shoot("explore");

    Path config =
        Files.writeString(folder.resolve("tallywatch.yaml"), browser.one("#config").getText());
    Path rule = Files.writeString(folder.resolve("alerts.yaml"), browser.one("#rule").getText());
    assertThat(Program.run(folder, "check", "--strict", config).succeeded())
        .contains("mad_online", "The config is valid.");
    assertThat(Promtool.run("check", "rules", rule.toString())).contains("SUCCESS");
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void costsLeadDownToTheRuleAndExplainEachIncident() throws IOException {
    browser.open(demo.url() + "/vmui/#/costs");
    browser.shows("storefront", "by day");
    browser.shoot("spend");
    browser.follow("storefront");
    browser.follow("instance");
    browser.shows("web-1", "price list: instance {flavor=large} at 0.3 from");
    browser.shoot("resources");
    browser.driver.navigate().back();
    browser.shows("egress", "storage");
    browser.follow("Costs");

    Map<String, List<String>> views =
        Map.of(
            "Anomalies", List.of("sweep-3", "gradual"),
            "Why it moved", List.of("Prices", "New resources", "storefront / instance"),
            "Budgets", List.of("forecast for", "Budget $12,500", "no budget"),
            "Checks", List.of("meter quiet", "search / egress", "counter reset", "unpriced"),
            "What if", List.of("Another price list"));
    for (String view : new TreeSet<>(views.keySet())) {
      browser.follow(view);
      browser.shows(views.get(view).toArray(String[]::new));
      browser.shoot(view.toLowerCase(Locale.ROOT).replace(' ', '-'));
    }
    browser.follow("What if");
    browser.shows("Another price list");
    browser.one("#compare").click();
    browser.shows("Difference\n$0.00");
    String light = browser.one("body").getCssValue("background-color");
    browser.one("#theme").click();
    Eventually.holds(
        () -> assertThat(browser.one("body").getCssValue("background-color")).isNotEqualTo(light));
    browser.follow("API");
    browser.shows("/api/v1/costs/what-if");
    browser.shoot("api-dark");
    assertThat(browser.driver.getCurrentUrl()).contains("theme=dark");
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void emptyResultsAndMistakesAreExplained() throws IOException {
    String ui = demo.url() + "/vmui/#/";
    Map.of(
            "?g0.expr=nothing&g0.range_input=1h", "The query returned no data",
            "explore?query=rate(x[5m])", "knows only NAME",
            "costs?from=2001-01-01&to=2001-02-01", "Nothing was billed",
            "costs?view=what-if&prices=prices: [{meter: gpus, price: 1}]", "did you mean 'gpu'",
            "nowhere", "There is no such page")
        .forEach(
            (fragment, words) -> {
              browser.open(ui + fragment);
              browser.shows(words);
            });
  }

  @Test
  void withATokenALabelStaysTextAndAHangingQueryCanBeCancelled() throws Exception {
    Instant hour = Instant.now().truncatedTo(ChronoUnit.HOURS);
    try (VictoriaMetrics vm = VictoriaMetrics.start();
        ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      double[] values = new double[5 * 60];
      Arrays.fill(values, 5);
      vm.importSeries(
          List.of(
              RawSeries.of(
                  Map.of("__name__", "gpus", "team", EVIL, "pod", EVIL + "!"),
                  hour.minusSeconds(3 * 3600).toEpochMilli(),
                  60_000,
                  values)));
      String hanging = "http://127.0.0.1:" + silent.getLocalPort();
      Path config =
          Files.writeString(
              folder.resolve("guarded.yaml"),
              """
              reader: {datasource_url: '%s', sampling_period: 1m, queries: {q: {expr: gpus, data_range: [0, 1]}}}
              schedulers: {s: {infer_every: 1m, fit_window: 1h}}
              models: {m: {class: zscore_online}}
              writer: {class: noop}
              rating: {scope_label: team, start: '%s', meters: {gpu: {query: gpus, unit: '<b>h'}}, currency: EUR, prices: [{meter: gpu, price: 1}]}
              server: {access_token: sesame, path_prefix: /tw, ui_default_state: '#/costs', datasources: ['%s']}
              """
                  .formatted(vm.url(), hour.minusSeconds(3 * 3600), hanging));
      try (Program service =
          Program.start(folder, config, "--listen=127.0.0.1:0", "--data-dir=guarded")) {
        service.awaitLog("rated ");
        browser.open(service.url() + "/");
        browser.shows("Sign in");
        browser.shoot("sign-in");
        browser.press("wrong", Keys.ENTER);
        browser.shows("That is not the token");
        browser.press("sesame", Keys.ENTER);

        browser.follow(EVIL);
        browser.follow("gpu");
        browser.shows(EVIL + "!", "<b>h");
        for (String page : List.of("Why it moved", "Budgets", "Now", "q")) {
          browser.follow(page);
          browser.shows(EVIL, page.equals("q") ? "points scored" : page);
          assertThat(browser.all("main img, main script")).isEmpty();
          assertThat(browser.driver.getTitle()).endsWith("tallywatch");
        }

        browser.driver.get(service.url() + "/vmui/#/explore?query=up&datasource=" + hanging);
        browser.one("#cancel").click();
        browser.shows("Cancelled");
        Eventually.holds(
            () ->
                assertThat(
                        Http.get(
                                service.url() + "/api/v1/anomaly_detection/limits",
                                "X-Auth-Token",
                                "sesame")
                            .body())
                    .contains("\"running\":0"));
      }
    }
  }
}
