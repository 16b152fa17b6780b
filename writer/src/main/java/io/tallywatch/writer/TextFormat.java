package io.tallywatch.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.Labels;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Spells names and labels for Prometheus' text format, where one bad or repeated name fails the
 * whole scrape. Not thread-safe.
 */
final class TextFormat {
  private static final Pattern NOT_IN_METRIC = Pattern.compile("^(?=\\d)|^$|[^\\w:]");
  private static final Pattern NOT_IN_LABEL = Pattern.compile("^(?=\\d)|\\W");

  private final Set<String> metrics = new HashSet<>();
  private boolean warned;

  /** Call once for each name. */
  String metric(String name) {
    return rename(name, NOT_IN_METRIC, metrics);
  }

  /** The text between a sample's name and its value. */
  byte[] labels(Labels labels) {
    Map<String, String> map = labels.toMap();
    Set<String> taken = new HashSet<>(map.keySet());
    taken.add(Labels.NAME);
    StringJoiner text = new StringJoiner(",", "{", "} ").setEmptyValue(" ");
    map.forEach(
        (name, value) -> {
          boolean fits = !NOT_IN_LABEL.matcher(name).find() && !name.equals(Labels.NAME);
          String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
          text.add((fits ? name : rename(name, NOT_IN_LABEL, taken)) + "=\"" + escaped + '"');
        });
    return text.toString().getBytes(UTF_8);
  }

  private String rename(String name, Pattern forbidden, Set<String> taken) {
    String spelling = forbidden.matcher(name).replaceAll("_");
    while (!taken.add(spelling)) {
      spelling += "_";
    }
    if (!warned && !spelling.equals(name)) {
      warned = true;
      System.getLogger("tallywatch.writer.scrape")
          .log(
              Level.WARNING,
              "names that Prometheus' text format cannot carry are served with underscores, such as "
                  + spelling);
    }
    return spelling;
  }
}
