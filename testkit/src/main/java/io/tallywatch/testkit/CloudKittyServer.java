package io.tallywatch.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The real CloudKitty, with its rules in SQLite and its rated data in a real InfluxDB. */
public final class CloudKittyServer implements AutoCloseable {
  private final Server influx;
  private final Server api;

  /** {@code conf} says what to rate; storage, bus and locks are added here. */
  public CloudKittyServer(Path conf) {
    influx = Server.start("influxd", "/ping", CloudKittyServer::influx);
    try {
      api =
          Server.start("cloudkitty-api", "/", (address, folder) -> prepare(address, folder, conf));
    } catch (RuntimeException e) {
      influx.close();
      throw e;
    }
  }

  private static List<String> influx(String address, Path folder) throws IOException {
    String conf =
        """
        reporting-enabled = false
        bind-address = "%s"
        [meta]
        dir = "%2$s/meta"
        [data]
        dir = "%2$s/data"
        wal-dir = "%2$s/wal"
        [monitor]
        store-enabled = false
        [http]
        bind-address = "%3$s"
        """
            .formatted(Loopback.freeAddress(), folder, address);
    return List.of("-config", Files.writeString(folder.resolve("influx.conf"), conf).toString());
  }

  private List<String> prepare(String address, Path folder, Path given) throws IOException {
    influx.postJson("/query?q=CREATE+DATABASE+cloudkitty", new byte[0]);
    Path paste =
        Files.writeString(
            folder.resolve("paste.ini"),
            "[app:cloudkitty+noauth]\npaste.app_factory = cloudkitty.api.app:app_factory\n");
    String more =
        """

        [DEFAULT]
        transport_url = fake://
        use_stderr = true
        api_paste_config = %1$s
        [database]
        connection = sqlite:///%2$s/cloudkitty.db
        sqlite_synchronous = false
        [orchestrator]
        coordination_url = file://%2$s/locks
        max_workers = 1
        max_workers_reprocessing = 0
        [storage]
        version = 2
        backend = influxdb
        [storage_influxdb]
        host = 127.0.0.1
        port = %3$d
        database = cloudkitty
        """
            .formatted(paste, folder, URI.create(influx.url()).getPort());
    Path conf =
        Files.writeString(folder.resolve("cloudkitty.conf"), Files.readString(given) + more);
    for (String setUp : List.of("cloudkitty-dbsync upgrade", "cloudkitty-storage-init")) {
      List<String> command = new ArrayList<>(List.of(setUp.split(" ")));
      command.add(1, "--config-file=" + conf);
      try (Program program = new Program(folder, Map.of(), command)) {
        assertThat(program.finish().status()).as(program.log()).isZero();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
    }
    String port = address.substring(address.indexOf(':') + 1);
    return List.of("--host=127.0.0.1", "--port=" + port, "--", "--config-file=" + conf);
  }

  public String url() {
    return api.url();
  }

  /** The SQLite file with its rules and its scopes' state. */
  public Path database() {
    return api.folder().resolve("cloudkitty.db");
  }

  /** Runs the processor until {@code done} holds. It rates what began {@code waitPeriods} ago. */
  public void process(long waitPeriods, Eventually.Check done)
      throws IOException, InterruptedException {
    List<String> command =
        List.of("cloudkitty-processor", "--config-file=" + api.folder().resolve("cloudkitty.conf"));
    try (Program processor =
        new Program(
            api.folder(),
            Map.of("OS_COLLECT__WAIT_PERIODS", Long.toString(waitPeriods)),
            command)) {
      try {
        Eventually.holds(done);
      } catch (AssertionError e) {
        throw new AssertionError("the processor's log:\n" + processor.log(), e);
      } finally {
        processor.terminate();
      }
    }
  }

  @Override
  public void close() {
    api.close();
    influx.close();
  }
}
