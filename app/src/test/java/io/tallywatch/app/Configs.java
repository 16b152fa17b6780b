package io.tallywatch.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Configs for tests, in pieces of YAML's flow style. */
final class Configs {
  static final String LIVE = "{infer_every: 1s, fit_window: 30s, fit_every: 1000d}";
  static final String ONCE =
      "{class: oneoff, fit_start_s: 1700000000, fit_end_s: 1700000060,"
          + " infer_start_s: 1700000061, infer_end_s: 1700000120}";
  static final String ZSCORE = "{class: zscore_online}";
  static final String NOWHERE = "{class: noop}";

  private Configs() {}

  static String reader(String url, String step, String expr) {
    return "{datasource_url: '%s', sampling_period: %s, queries: {q: {expr: '%s'}}}"
        .formatted(url, step, expr);
  }

  static Path write(Path folder, String reader, String scheduler, String model, String writer)
      throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "config", ".yaml"),
        "reader: %s\nschedulers: {s: %s}\nmodels: {m: %s}\nwriter: %s\n"
            .formatted(reader, scheduler, model, writer));
  }
}
