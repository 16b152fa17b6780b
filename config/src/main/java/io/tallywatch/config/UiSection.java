package io.tallywatch.config;

import io.tallywatch.core.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the keys of {@code server} that are for the web UI. */
final class UiSection {
  private static final String STATE = "ui_default_state";
  private static final String DATASOURCES = "datasources";
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** The parameters of vmanomaly's fragments that Explore has a counterpart for. */
  private static final Set<String> UNDERSTOOD =
      Set.of(
          "g0.expr",
          "g0.range_input",
          "g0.step_input",
          "g0.tenantID",
          "anomaly_model",
          "anomaly_threshold",
          "fit_window",
          "fit_every");

  private UiSection() {}

  static UiSettings read(Section in) {
    return new UiSettings(
        in.integer("max_concurrent_tasks", 2, 1),
        defaultState(in),
        in.flag("use_reader_connection_settings", false),
        datasources(in));
  }

  private static String defaultState(Section in) {
    String state = in.text(STATE).orElse("").strip().replaceFirst("^[^#]*(?=#)", "");
    in.keys()
        .require(
            STATE,
            state.isEmpty() || state.startsWith("#/"),
            "must be a URL's fragment, such as '#/costs', in quotes");
    if (state.startsWith("#/?")) {
      List<String> unknown =
          Stream.of(state.substring(3).split("&", -1))
              .map(pair -> pair.replaceFirst("=.*", ""))
              .filter(name -> !name.isEmpty() && !UNDERSTOOD.contains(name))
              .toList();
      if (!unknown.isEmpty()) {
        in.warn(STATE, "has parameters with no effect: " + String.join(", ", unknown));
      }
    }
    return state;
  }

  private static List<Connection> datasources(Section in) {
    if (in.keys().raw(DATASOURCES) instanceof List<?> list
        && list.stream().anyMatch(Map.class::isInstance)) {
      return in.items(DATASOURCES).stream()
          .map(item -> item.read(keys -> ClientKeys.read(keys, TIMEOUT)))
          .toList();
    }
    return in.keys().list(DATASOURCES, String::strip).orElse(List.of()).stream()
        .map(url -> in.blame(DATASOURCES, () -> Connection.to(url)))
        .toList();
  }
}
