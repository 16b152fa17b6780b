package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.app.http.Routes;
import io.tallywatch.app.http.WebServer;
import io.tallywatch.console.Address;
import io.tallywatch.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RatingCheckTest {
  @TempDir Path folder;
  private Path conf;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  @BeforeEach
  void writeConf() throws IOException {
    write("metrics.yml", "metrics: {disk_bytes: {alt_name: disk, unit: GiB}}");
    conf =
        write(
            "cloudkitty.conf",
            """
            [DEFAULT]
            auth_strategy = noauth
            [collect]
            collector = prometheus
            metrics_conf = metrics.yml
            [collector_prometheus]
            prometheus_url = http://127.0.0.1:1/api/v1
            [fetcher]
            backend = source
            [fetcher_source]
            sources = a
            """);
  }

  @Test
  void checkPrintsTheJobAndMakesNoLedger() {
    Path data = folder.resolve("data");

    assertThat(InProcess.run("check", "--strict", conf, "--data-dir", data).succeeded())
        .containsPattern("disk +GiB +hashmap rules +max of disk_bytes")
        .contains("by project_id, from a fixed list", data.resolve("ledger.db").toString())
        .endsWith("The config is valid.\n");
    assertThat(data).doesNotExist();
  }

  @Test
  void filesAndFoldersWinInTheOrderOfTheCommandLine() throws IOException {
    Path file = write("late.conf", "[collect]\nperiod = 60");
    write("d/1.conf", "[collect]\nperiod = 120");
    write("d/2.conf", "[collect]\nperiod = 180");
    write("d/3.conf.bak", "[collect]\nperiod = 240");
    String first = "--config-file=" + conf;
    String directory = "--config-dir=" + folder.resolve("d");

    assertThat(InProcess.run("check", first, directory, "--config-file", file).succeeded())
        .contains("1m long");
    assertThat(InProcess.run("check", first, "--config-file", file, directory).succeeded())
        .contains("3m long");
  }

  @Test
  void aDatabaseIsCheckedAndShownWithoutBeingContactedOrShowingItsPassword() throws IOException {
    String option = "[database]\nconnection = %s://kitty:hunter2@127.0.0.1:1/bills";

    Outcome good = InProcess.run("check", conf, write("a.conf", option.formatted("mysql+pymysql")));
    Outcome bad = InProcess.run("check", conf, write("b.conf", option.formatted("oracle")));

    assertThat(good.succeeded()).contains("bills");
    bad.failedWith(2, "[database] connection", "mysql");
    assertThat(List.of(good, bad).toString()).doesNotContain("hunter2");
  }

  @Test
  void theMergedConfigNeverOverwritesAFileThatTheConfNames() {
    InProcess.run("check", conf, "--outputSpec", folder.resolve("metrics.yml"))
        .failedWith(2, "would overwrite");
  }

  @Test
  void healthFailsOnceThePeriodLoopHasDied() throws Exception {
    AtomicBoolean died = new AtomicBoolean();
    Routes routes = new Routes("", List::of, null, () -> null, died::get, List::of, out -> {});
    try (WebServer server = new WebServer(new Address("127.0.0.1", 0), routes, more -> {}, null)) {
      String health = "http://127.0.0.1:" + server.port() + "/health";
      assertThat(Http.get(health).statusCode()).isEqualTo(200);

      died.set(true);

      assertThat(Http.get(health).statusCode()).isEqualTo(503);
    }
  }
}
