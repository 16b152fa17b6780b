package io.tallywatch.app;

import static java.math.BigDecimal.ZERO;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.tallywatch.app.cloudkitty.ApiClient;
import io.tallywatch.app.cloudkitty.EndToEnd;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.pricing.Mapping;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.StoredPeriod;
import io.tallywatch.testkit.CloudKittyServer;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Outcome;
import io.tallywatch.testkit.Program;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator's way from the real CloudKitty to a closed month. */
class TakeoverIT {
  private static final Instant BEGIN = Instant.parse(EndToEnd.BEGIN);
  private static final String SCOPE = "db5b5fab8f4d3e27dda1494c73cf256d";
  private static final String HASHMAP = "/v1/rating/module_config/hashmap/";
  private static final String CREDIT =
      """
        {"dataframes": [{"period": {"begin": "2026-06-02T00:00:00Z", "end": "2026-06-02T01:00:00Z"}, "usage":
          {"<b>=credit": [{"vol": {"unit": "each", "qty": 1}, "rating": {"price": -7}, "metadata": {}, "groupby": {"project_id": "%s"}}]}}]}
        """
          .formatted(SCOPE);

  @TempDir Path folder;
  private Map<String, String> june = Map.of();

  /** How many periods to wait so that this many are rated, or one more if the hour turns. */
  private static long waitFor(int periods) {
    return Duration.between(BEGIN, Instant.now()).toHours() - periods + 1;
  }

  private static void assertReached(ApiClient api, int periods) {
    assertThat(api.get("/v2/scope").is(200).path("results"))
        .hasSize(3)
        .allSatisfy(
            scope ->
                assertThat(
                        OffsetDateTime.parse(scope.path("last_processed_timestamp").asText())
                            .toInstant())
                    .isAfterOrEqualTo(BEGIN.plus(Duration.ofHours(periods - 1))));
  }

  private static BigDecimal total(ApiClient api, String range) {
    return api.get("/v2/summary?response_format=object&" + range)
        .is(200)
        .at("/results/0/rate")
        .decimalValue();
  }

  @Test
  void theBillsStayTheSameFromCloudKittyToAClosedMonth() throws Exception {
    try (EndToEnd scene = new EndToEnd();
        CloudKittyServer real = new CloudKittyServer(scene.conf(folder, ""))) {
      ApiClient theirs = new ApiClient(real.url());
      EndToEnd.createUndatedRules(theirs);
      startInJune(real.database());
      real.process(waitFor(3), () -> assertReached(theirs, 3));
      Path conf =
          scene.conf(
              folder,
              "[database]\nconnection = sqlite:///%s\n[tallywatch]\nundated_mappings = true\n"
                  .formatted(real.database()));
      Map<String, String> wait = Map.of("OS_COLLECT__WAIT_PERIODS", Long.toString(waitFor(6)));

      try (Program service =
          new Program(
              folder,
              wait,
              Program.command(Program.JAR, "256m", conf, "--listen", "127.0.0.1:0"))) {
        ApiClient ours = new ApiClient(service.url());
        service.awaitLog("nothing is rated yet", "import cloudkitty");
        assertThat(InProcess.run("rate", "--month", "2026-06", conf).err()).contains("start_fresh");
        ours.get("/v2/scope").is(404);

        Outcome imported = Program.run(folder, "import", "cloudkitty", "--url", real.url(), conf);
        assertThat(imported.out())
            .as(imported.err())
            .contains("3 scopes", "nothing was left behind");
        Eventually.holds(() -> assertReached(ours, 6));
        real.process(waitFor(6), () -> assertReached(theirs, 6));

        assertThat(total(ours, EndToEnd.RANGE))
            .isPositive()
            .isCloseTo(total(theirs, EndToEnd.RANGE), within(new BigDecimal("1e-12")));
        assertEachPeriodOnce(real.database());
        importThroughFailures(real.url(), total(theirs, EndToEnd.RANGE));
        compareBeforeAndAfterAPriceChange(real.url(), ours, conf);
        close(ours, conf);
        importWhatChangedSince(theirs, real.database());
      }
      assertRetentionChangesNoStatement(conf);
    }
  }

  /** Release 17 has no call that starts a scope before this month. */
  private static void startInJune(Path database) throws Exception {
    for (JsonNode scope : EndToEnd.read("expected.json").path("by_scope")) {
      execute(
          database,
          ("INSERT INTO cloudkitty_storage_states (identifier, scope_key, fetcher, collector, last_processed_timestamp, active, scope_activation_toggle_date)"
                  + " VALUES ('%s', 'project_id', 'source', 'prometheus', '2026-05-31 23:00:00.000000', 1, '2026-05-01 00:00:00.000000')")
              .formatted(scope.path("scope").asText()));
    }
  }

  private static void execute(Path database, String sql) throws Exception {
    try (java.sql.Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void assertEachPeriodOnce(Path database) {
    try (Ledger ledger = Ledgers.open(database)) {
      List<StoredPeriod> periods = new ArrayList<>();
      ledger.periods(new Period(BEGIN, Instant.parse(EndToEnd.END)), null, periods::add);
      assertThat(periods)
          .extracting(one -> one.scope() + one.period())
          .hasSize(18)
          .doesNotHaveDuplicates();
      assertThat(periods).filteredOn(one -> one.basis() == null).hasSizeBetween(9, 12);
    }
  }

  /** Each run gets one more answer about the history than the last. */
  private void importThroughFailures(String url, BigDecimal expected) throws IOException {
    Path conf =
        Files.writeString(
            folder.resolve("other.conf"),
            Files.readString(folder.resolve("cloudkitty.conf"))
                .replaceAll("(connection|undated_mappings) = .*", ""));
    Path data = folder.resolve("other");
    AtomicInteger pages = new AtomicInteger();
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          String target = exchange.getRequestURI().toString();
          boolean fails = target.contains("limit=5000") && pages.getAndDecrement() <= 0;
          java.net.HttpURLConnection asked =
              (java.net.HttpURLConnection) URI.create(url + target).toURL().openConnection();
          asked.setRequestProperty("Accept", "application/json");
          int status = asked.getResponseCode();
          byte[] body =
              (status < 400 ? asked.getInputStream() : asked.getErrorStream()).readAllBytes();
          exchange.sendResponseHeaders(fails ? 404 : status, 0);
          exchange.getResponseBody().write(fails ? "<h1>Not Found</h1>".getBytes(UTF_8) : body);
          exchange.close();
        });
    proxy.start();
    try {
      Object[] command = {
        "import",
        "cloudkitty",
        "--url",
        "http://127.0.0.1:" + proxy.getAddress().getPort(),
        "--data-dir",
        data,
        conf
      };
      assertThat(InProcess.run(command).status()).isNotZero();
      assertThat(InProcess.run("rate", "--month", "2026-06", "--data-dir", data, conf).err())
          .contains("unfinished import");
      Outcome last;
      int runs = 0;
      do {
        pages.set(1);
        last = InProcess.run(command);
      } while (last.status() != 0 && ++runs < 8);
      assertThat(last.out()).as(last.err()).contains("nothing was left behind");
      assertThat(InProcess.run(command).out()).contains("0 of them new", "copied 0 scope-periods");
    } finally {
      proxy.stop(0);
    }
    try (Ledger ledger = Ledgers.open(data.resolve("ledger.db"))) {
      assertThat(
              ledger
                  .summarize(Selection.of(BEGIN, Instant.parse(EndToEnd.END)), List.<Grouping>of())
                  .get(0)
                  .price())
          .isCloseTo(expected, within(new BigDecimal("1e-12")));
    }
  }

  private void importWhatChangedSince(ApiClient theirs, Path database) throws Exception {
    JsonNode service = theirs.send("POST", HASHMAP + "services", "{\"name\": \"twice\"}").is(201);
    for (int cost : List.of(1, 2)) {
      theirs
          .send(
              "POST",
              HASHMAP + "mappings",
              "{\"service_id\": %s, \"type\": \"flat\", \"cost\": \"%d\"}"
                  .formatted(service.path("service_id"), cost))
          .is(201);
    }
    theirs
        .send(
            "POST",
            "/v1/rating/module_config/pyscripts/scripts",
            "{\"name\": \"discount\", \"data\": \"pass\"}")
        .is(201);
    // In this setup, its own calls for these two do not take effect.
    execute(database, "REPLACE INTO modules_state (name, state) VALUES ('pyscripts', 1)");
    execute(
        database,
        "UPDATE cloudkitty_storage_states SET active = 0 WHERE identifier = '%s'".formatted(SCOPE));
    theirs.send("POST", "/v2/dataframes", CREDIT).is(204);
    Path data = folder.resolve("other");
    Object[] command = {
      "import",
      "cloudkitty",
      "--url",
      theirs.url(),
      "--data-dir",
      data,
      folder.resolve("other.conf")
    };

    Outcome lossy = InProcess.run(command);

    assertThat(lossy.status()).isEqualTo(1);
    assertThat(lossy.out())
        .as(lossy.err())
        .contains(
            "the script 'discount'", "A mapping for twice already exists", "has points worth -7");
    try (LedgerStore ledger = LedgerStore.of(Ledgers.open(data.resolve("ledger.db")))) {
      assertThat(ledger.progress().scopes())
          .filteredOn(scope -> !scope.active())
          .map(scope -> scope.id())
          .containsExactly(SCOPE);
      assertThat(new Rules(ledger.rules(), Clock.systemUTC(), false).current().all(Mapping.class))
          .filteredOn(
              mapping -> mapping.rule().parent().equals(service.path("service_id").asText()))
          .singleElement()
          .satisfies(mapping -> assertThat(mapping.rule().cost()).isEqualByComparingTo("2"))
          .extracting(Mapping::start)
          .isEqualTo(Instant.EPOCH);
    }
  }

  private void compareBeforeAndAfterAPriceChange(String url, ApiClient ours, Path conf)
      throws Exception {
    Object[] command = {
      "compare", "--url", url, "--from", EndToEnd.BEGIN, "--to", EndToEnd.END, conf
    };
    Outcome same = Program.run(folder, command);
    assertThat(same.out()).as(same.err()).startsWith("No difference in 18 scope-periods");

    String mapping =
        ours.get(HASHMAP + "mappings")
            .is(200)
            .path("mappings")
            .valueStream()
            .filter(one -> one.path("value").asText().equals("m1.tiny"))
            .findFirst()
            .orElseThrow()
            .path("mapping_id")
            .asText();
    ours.send("PUT", HASHMAP + "mappings/" + mapping, "{\"cost\": \"0.5\"}");

    Outcome differs = Program.run(folder, command);
    assertThat(differs.status()).isEqualTo(1);
    assertThat(differs.out().lines().filter(line -> line.contains("2026-06-01T")))
        .isNotEmpty()
        .allSatisfy(
            line ->
                assertThat(line)
                    .contains(
                        " instance ",
                        " price ",
                        "flat 0.5 for instance with flavor_name = m1.tiny"));
  }

  private Map<String, String> statements(Path conf, String month) throws IOException {
    Path out = Files.createTempDirectory(folder, "out");
    Outcome closed = InProcess.run("close", month, "--force", "--out", out, conf);
    assertThat(closed.status()).as(closed.err()).isZero();
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.list(out.resolve(month))) {
      for (Path file : all.toList()) {
        files.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    return files;
  }

  private void close(ApiClient ours, Path conf) throws Exception {
    assertThat(Program.run(folder, "close", "2026-06", conf).err())
        .contains("not wholly rated", "--force");
    assertThat(Program.run(folder, "close", "2026-06", "--force", conf).out())
        .contains("Wrote 3 statements");
    june = statements(conf, "2026-06");
    BigDecimal billed = total(ours, EndToEnd.RANGE);
    june.forEach(
        (name, text) -> {
          List<BigDecimal> amounts =
              text.lines()
                  .skip(1)
                  .filter(line -> name.endsWith(".csv"))
                  .map(line -> new BigDecimal(line.split(",", -1)[8]))
                  .toList();
          if (!amounts.isEmpty()) {
            assertThat(
                    amounts.subList(0, amounts.size() - 1).stream().reduce(ZERO, BigDecimal::add))
                .isPositive()
                .isEqualTo(amounts.get(amounts.size() - 1));
          }
        });

    ours.send(
            "POST",
            "/v2/task/reprocesses",
            """
        {"scope_ids": "ALL", "start_reprocess_time": "2026-06-01T00:00:00Z", "end_reprocess_time": "2026-06-01T03:00:00Z", "reason": "new price"}
        """)
        .is(202);
    ours.send("PUT", "/v2/scope", "{\"all_scopes\": true, \"state\": \"2026-06-01T00:00:00Z\"}")
        .is(202);
    ours.send("POST", "/v2/dataframes", CREDIT).is(204);
    Eventually.holds(
        () ->
            assertThat(ours.get("/v2/task/reprocesses").is(200).path("results"))
                .hasSize(6)
                .allSatisfy(
                    task ->
                        assertThat(task.path("current_reprocess_time").asText())
                            .isGreaterThanOrEqualTo(
                                task.path("reason").asText().startsWith("reset")
                                    ? "2026-06-01T06"
                                    : "2026-06-01T03")));

    assertThat(statements(conf, "2026-06")).isEqualTo(june);
    assertThat(total(ours, "begin=2026-06-01&end=2026-07-01")).isEqualByComparingTo(billed);
    Map<String, String> july = statements(conf, "2026-07");
    assertThat(july.get(SCOPE + ".csv"))
        .contains("adjustment,instance,2026-06,", "adjustment,<b>=credit,2026-06,1,each,-7,-7.00");
    assertThat(july.get(SCOPE + ".html")).contains("Adjustment to &lt;b&gt;=credit of 2026-06");
  }

  private void assertRetentionChangesNoStatement(Path conf) throws IOException {
    Map<String, String> brief =
        Map.of(
            "OS_TALLYWATCH__RETENTION_DAYS",
            "1",
            "OS_COLLECT__WAIT_PERIODS",
            Long.toString(waitFor(6)));
    try (Program service =
        new Program(
            folder, brief, Program.command(Program.JAR, "256m", conf, "--listen", "127.0.0.1:0"))) {
      ApiClient ours = new ApiClient(service.url());
      Eventually.holds(() -> ours.get("/v2/dataframes?" + EndToEnd.RANGE).is(404));
    }
    assertThat(statements(conf, "2026-06")).isEqualTo(june);
  }
}
