package io.tallywatch.reader.file;

import io.tallywatch.core.Labels;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a column's header into labels. */
final class SeriesName {
  private static final Pattern SELECTOR = Pattern.compile("(?s)([\\w:.]*+)\\s*+\\{(.*)}");
  private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";
  private static final Pattern PAIR =
      Pattern.compile(
          "(?s)\\s*+(?:([\\w.]++)|" + QUOTED + ")\\s*+(?:=\\s*+" + QUOTED + ")?\\s*+(?:,|$)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\n])");

  private SeriesName() {}

  /** The labels of a name such as <code>up{job="a"}</code>; any other header is the name. */
  static Map<String, String> parse(String header) {
    Map<String, String> labels = new HashMap<>();
    Matcher selector = SELECTOR.matcher(header);
    if (selector.matches() && readPairs(selector.group(2).strip(), labels)) {
      if (!selector.group(1).isEmpty()) {
        labels.put(Labels.NAME, selector.group(1));
      }
      return labels;
    }
    return new HashMap<>(Map.of(Labels.NAME, header));
  }

  private static boolean readPairs(String text, Map<String, String> labels) {
    Matcher pair = PAIR.matcher(text);
    for (int at = 0; at < text.length(); at = pair.end()) {
      if (!pair.region(at, text.length()).lookingAt()) {
        return false;
      }
      String name = pair.group(1) != null ? pair.group(1) : unescape(pair.group(2));
      if (pair.group(3) != null) {
        labels.put(name, unescape(pair.group(3)));
      } else if (pair.group(2) != null) {
        labels.put(Labels.NAME, name);
      } else {
        return false;
      }
    }
    return true;
  }

  private static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(m -> m.group(1).equals("n") ? "\n" : Matcher.quoteReplacement(m.group(1)));
  }
}
