package io.tallywatch.reader.file;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Warns of results that are valid, but seldom what a table's author meant. */
final class Doubts {
  private static final int MANY_SERIES = 10;

  private Doubts() {}

  static void warn(TextFile file, List<Series> all) {
    ofRepeatedTimes(file, all);
    ofLookalikes(file, all);
    ofSinglePoints(file, all);
  }

  private static void ofRepeatedTimes(TextFile file, List<Series> all) {
    for (Series series : all) {
      int repeats = 0;
      for (int i = 1; i < series.size(); i++) {
        repeats += series.time(i) == series.time(i - 1) ? 1 : 0;
      }
      if (repeats * 2 >= series.size()) {
        file.warn(
            ("%d of the %d rows of %s repeat a time; check that the times kept their seconds, and"
                    + " that columns meant as labels hold text, not numbers")
                .formatted(repeats, series.size(), series.labels()));
        return;
      }
    }
  }

  private static void ofLookalikes(TextFile file, List<Series> all) {
    Map<String, Labels> seen = new HashMap<>();
    for (Series series : all) {
      String folded =
          Normalizer.normalize(series.labels().toString(), Normalizer.Form.NFKC)
              .toLowerCase(Locale.ROOT)
              .replace(".\"", "\"");
      Labels other = seen.put(folded, series.labels());
      if (other != null) {
        file.warn(
            "%s and %s are read as two series; if they are one, spell them alike"
                .formatted(other, series.labels()));
        return;
      }
    }
  }

  private static void ofSinglePoints(TextFile file, List<Series> all) {
    List<Series> single = all.stream().filter(series -> series.size() == 1).toList();
    if (single.size() >= MANY_SERIES && single.size() * 2 > all.size()) {
      file.warn(
          ("%d of the %d series, such as %s, have a single point; each column of text splits the"
                  + " rows, so remove those that are not labels")
              .formatted(single.size(), all.size(), single.get(0).labels()));
    }
  }
}
