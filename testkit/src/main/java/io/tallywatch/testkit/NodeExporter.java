package io.tallywatch.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A real node exporter, which reports on this machine. */
public final class NodeExporter implements AutoCloseable {
  private final Server server;

  private NodeExporter(Server server) {
    this.server = server;
  }

  /** Runs only the named collectors, such as {@code cpu}. */
  public static NodeExporter start(String... collectors) {
    return new NodeExporter(
        Server.start(
            "prometheus-node-exporter",
            "/metrics",
            (address, folder) -> {
              List<String> flags = new ArrayList<>();
              flags.add("--web.listen-address=" + address);
              flags.add("--collector.disable-defaults");
              Stream.of(collectors).forEach(name -> flags.add("--collector." + name));
              return flags;
            }));
  }

  /** Such as {@code 127.0.0.1:40123}. */
  public String address() {
    return server.url().substring("http://".length());
  }

  @Override
  public void close() {
    server.close();
  }
}
