package io.tallywatch.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;

/** What a running service says of itself. */
record Served(String address) {
  String get(String path) throws IOException {
    try (InputStream body = URI.create("http://" + address + path).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  /** Adds up the samples that begin with {@code prefix}, of which there must be one. */
  long sum(String prefix) throws IOException {
    return (long)
        get("/metrics")
            .lines()
            .filter(line -> line.startsWith(prefix))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
            .reduce(Double::sum)
            .orElseThrow(() -> new IllegalStateException("/metrics lacks " + prefix));
  }

  /** Waits until the path answers 200, or the child has ended. */
  void await(String path, Child child) throws IOException, InterruptedException {
    while (true) {
      try {
        get(path);
        return;
      } catch (IOException notYet) {
        child.requireAlive();
        Thread.sleep(20);
      }
    }
  }
}
