package io.tallywatch.app.init;

import io.tallywatch.app.wire.Shipped;
import io.tallywatch.console.Failures;
import io.tallywatch.core.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** The folder that init fills. It never overwrites, and keeps secrets out of the config. */
final class StarterFolder {
  static final String CONFIG = "tallywatch.yaml";
  static final String RULES = "alerts.yaml";
  static final String SCRAPE = "prometheus-scrape.yaml";
  private static final String SECRET = "secret";
  private static final Map<String, String> SHIPPED =
      Map.of(
          RULES,
          "alerts/anomalies.yaml",
          "alertmanager.yaml",
          "alertmanager/alertmanager.yaml",
          "dashboard.json",
          "dashboards/scores.json");

  private final Path folder;
  private final Map<String, String> files = new TreeMap<>();

  StarterFolder(Path folder) {
    this.folder = folder;
    Stream.concat(Stream.of(CONFIG, SCRAPE, SECRET), SHIPPED.keySet().stream())
        .map(folder::resolve)
        .filter(Files::exists)
        .findFirst()
        .ifPresent(
            file -> {
              throw Failures.usage(
                  file + " exists, and init never overwrites; choose another --out");
            });
    SHIPPED.forEach((name, source) -> files.put(name, Shipped.read(source)));
  }

  /** The same connection, with its password or token in a file of this folder. */
  Connection withSecretInFile(Connection connection) {
    HttpUrl url = HttpUrl.get(connection.url().toString());
    Connection.Auth auth = connection.auth();
    if (auth == null && !url.username().isEmpty()) {
      auth = new Connection.Basic(url.username(), url.password());
    }
    if (auth instanceof Connection.Basic basic) {
      files.put(SECRET, basic.password());
      return connection.withAuth(new Connection.BasicFile(basic.user(), folder.resolve(SECRET)));
    }
    if (auth instanceof Connection.Bearer bearer) {
      files.put(SECRET, bearer.token());
      return connection.withAuth(new Connection.BearerFile(folder.resolve(SECRET)));
    }
    return connection;
  }

  /** Returns the names of the files. */
  Set<String> write(String config, boolean scraped, String uiUrl) {
    files.put(CONFIG, config);
    files.computeIfPresent(RULES, (name, rules) -> rules.replace("http://localhost:8490", uiUrl));
    if (scraped) {
      files.put(
          SCRAPE,
          """
          # Add this job to Prometheus' own config. From another host it needs server.access_token.
          scrape_configs:
            - job_name: tallywatch-scores
              metrics_path: /scores
              honor_labels: true
              scrape_interval: 15s
              static_configs:
                - targets: ['localhost:8490']
          """);
    }
    try {
      Files.createDirectories(folder);
      if (files.containsKey(SECRET)) {
        Files.createFile(
            folder.resolve(SECRET),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      for (Map.Entry<String, String> file : files.entrySet()) {
        Files.writeString(folder.resolve(file.getKey()), file.getValue());
      }
    } catch (IOException e) {
      throw Failures.usage(
          "cannot write to %s: %s; choose another --out".formatted(folder, Failures.reason(e)));
    }
    return files.keySet();
  }
}
