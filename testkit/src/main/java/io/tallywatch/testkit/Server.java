package io.tallywatch.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A server's process, with its own port and folder, neither of which outlives the JVM. */
final class Server implements AutoCloseable {
  interface Arguments {
    List<String> build(String address, Path folder) throws IOException;
  }

  private final HttpClient http = newClient();
  private final Thread exitHook = new Thread(this::destroy);
  private final String url;
  private final Path folder;
  private final ProcessBuilder launch;
  private volatile Process process;
  private volatile String authorization = "";

  private Server(Path binary, String address, Arguments arguments) throws IOException {
    url = "http://" + address;
    folder = Files.createTempDirectory("tallywatch-" + binary.getFileName());
    List<String> command = new ArrayList<>(List.of(binary.toString()));
    command.addAll(arguments.build(address, folder));
    launch =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
    process = launch.start();
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  static Server start(String program, Arguments arguments) {
    return start(program, "/-/ready", arguments);
  }

  static Server start(String program, String readyPath, Arguments arguments) {
    return start(program, server -> server.get(readyPath), arguments);
  }

  static Server start(String program, Consumer<Server> checkReady, Arguments arguments) {
    return start(program, Loopback.freeAddress(), checkReady, arguments);
  }

  /** Waits until {@code checkReady} throws nothing. */
  static Server start(
      String program, String address, Consumer<Server> checkReady, Arguments arguments) {
    Server server;
    try {
      server = new Server(find(program), address, arguments);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot start " + program, e);
    }
    try {
      Eventually.holds(() -> server.checkReadyOrDead(checkReady));
      if (!server.process.isAlive()) {
        throw new AssertionError("it exited with status " + server.process.exitValue());
      }
      return server;
    } catch (AssertionError e) {
      String log = server.log();
      server.close();
      throw new IllegalStateException(program + " did not start. Its log:\n" + log, e);
    }
  }

  static Path find(String program) {
    // Debian puts mariadbd where only root's PATH leads.
    String path = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
    return Stream.of(path.split(File.pathSeparator))
        .map(directory -> Path.of(directory, program).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    program + " is not on PATH; run scripts/test, which fetches it"));
  }

  private void checkReadyOrDead(Consumer<Server> checkReady) {
    if (process.isAlive()) {
      checkReady.accept(this);
    }
  }

  /** Kills it and starts it again, with the same port and files. Does not wait for it. */
  void restart() {
    process.destroyForcibly().onExit().join();
    try {
      process = launch.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String url() {
    return url;
  }

  Path folder() {
    return folder;
  }

  String log() {
    try {
      return new String(Files.readAllBytes(folder.resolve("log")), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String get(String path) {
    return send(HttpRequest.newBuilder(URI.create(url + path)));
  }

  void postJson(String path, byte[] body) {
    send(
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  private String send(HttpRequest.Builder request) {
    return exchange(
            http,
            authorization.isEmpty() ? request : request.header("Authorization", authorization))
        .body();
  }

  void logIn(String user, String password) {
    authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  /** On a connection of its own: the JDK would reuse one that an HTTP/1.0 server has closed. */
  HttpResponse<String> exchange(HttpRequest.Builder request) {
    return exchange(newClient(), request);
  }

  private static HttpClient newClient() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY)
        .build();
  }

  private HttpResponse<String> exchange(HttpClient client, HttpRequest.Builder request) {
    try {
      HttpResponse<String> response =
          client.send(
              request.timeout(Duration.ofMinutes(1)).build(),
              HttpResponse.BodyHandlers.ofString(UTF_8));
      if (response.statusCode() / 100 != 2) {
        throw new IllegalStateException(response + ": " + response.body());
      }
      return response;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while calling " + url, e);
    }
  }

  @Override
  public void close() {
    if (Runtime.getRuntime().removeShutdownHook(exitHook)) {
      destroy();
    }
  }

  private void destroy() {
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
