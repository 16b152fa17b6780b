package io.tallywatch.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real Alertmanager, with a webhook that keeps what it is sent. */
public final class Alertmanager implements AutoCloseable {
  private final List<String> notifications = new CopyOnWriteArrayList<>();
  private final HttpServer webhook;
  private final Server server;

  /** The webhook takes the place of {@code localhost:5001} in the config. */
  public Alertmanager(String config) throws IOException {
    webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    webhook.createContext(
        "/",
        exchange -> {
          notifications.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    webhook.start();
    server =
        Server.start(
            "prometheus-alertmanager",
            (address, folder) ->
                List.of(
                    "--config.file="
                        + Files.writeString(
                            folder.resolve("config.yaml"),
                            config.replace(
                                "localhost:5001", "127.0.0.1:" + webhook.getAddress().getPort())),
                    "--storage.path=" + folder.resolve("data"),
                    "--cluster.listen-address=",
                    "--web.listen-address=" + address));
  }

  /** Such as {@code 127.0.0.1:40123}. */
  public String address() {
    return server.url().substring("http://".length());
  }

  public List<String> notifications() {
    return List.copyOf(notifications);
  }

  @Override
  public void close() {
    server.close();
    webhook.stop(0);
  }
}
