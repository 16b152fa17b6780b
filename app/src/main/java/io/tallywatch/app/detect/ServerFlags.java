package io.tallywatch.app.detect;

import io.tallywatch.console.Console;
import io.tallywatch.reader.QueryRangeSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What to ask a server for, and the reader's settings for reaching it. */
final class ServerFlags {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "A VictoriaMetrics or Prometheus to read in place of files. Nothing is written to it.")
  @Nullable String url;

  @Option(names = "--query", paramLabel = "QUERY", description = "The expression to score.")
  @Nullable String query;

  @Option(
      names = "--since",
      paramLabel = "DURATION",
      description = "How far back to read. Default: 7d.")
  Duration since = Duration.ofDays(7);

  @Mixin ServerLogin login = new ServerLogin();

  @Option(
      names = "--extra-filter",
      paramLabel = "SELECTOR",
      description = "A selector that VictoriaMetrics adds to the query; repeatable.")
  List<String> extraFilters = new ArrayList<>();

  QueryRangeSettings settings(String url, Console console) {
    return QueryRangeSettings.of(login.connection(url, console)).withExtraFilters(extraFilters);
  }
}
