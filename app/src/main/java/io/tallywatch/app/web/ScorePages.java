package io.tallywatch.app.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.explore.Scores;
import io.tallywatch.app.explore.Thinned;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.app.wire.Fields;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Ranks a backtest's series, and gives a page of them. */
final class ScorePages {
  private ScorePages() {}

  static ObjectNode page(Scores scores, Fields in) {
    double threshold = threshold(scores, in);
    Comparator<Thinned> byPeak = Comparator.comparingDouble(Thinned::peak).reversed();
    Comparator<Thinned> order =
        switch (in.text("sort").orElse("anomalies")) {
          case "anomalies" ->
              Comparator.comparingInt((Thinned one) -> -one.anomalies(threshold))
                  .thenComparing(byPeak);
          case "peak" -> byPeak;
          case "labels" -> Comparator.comparing(one -> one.labels().toString());
          default -> throw in.invalid("sort", "must be anomalies, peak or labels");
        };
    String search = in.text("search").orElse("").toLowerCase(Locale.ROOT);
    List<Thinned> all = scores.series();
    List<Thinned> found =
        all.stream()
            .filter(one -> one.labels().toString().toLowerCase(Locale.ROOT).contains(search))
            .sorted(order)
            .toList();
    int points = in.integer("points", 9, 10_000).orElse(1000);
    ObjectNode result = Documents.object();
    ArrayNode page = result.putObject("data").put("total", found.size()).putArray("series");
    found.stream()
        .skip(in.integer("offset", 0, Integer.MAX_VALUE).orElse(0))
        .limit(in.integer("limit", 1, 100).orElse(20))
        .forEach(
            one ->
                describe(
                    page.addObject()
                        .put("anomalies", one.anomalies(threshold))
                        .put("peak", one.peak()),
                    one,
                    points,
                    scores));
    result
        .putObject("stats")
        .put("series", all.size())
        .put("points", scores.points())
        .put("threshold", threshold)
        .put("anomalies", all.stream().mapToLong(one -> one.anomalies(threshold)).sum())
        .put("anomalous_series", all.stream().filter(one -> one.anomalies(threshold) > 0).count());
    return result;
  }

  private static double threshold(Scores scores, Fields in) {
    BigDecimal asked = in.decimal("threshold").orElse(null);
    if (asked == null || asked.doubleValue() == scores.threshold()) {
      return scores.threshold();
    }
    if (asked.signum() < 0
        || asked.doubleValue() > Thinned.HIGHEST_THRESHOLD
        || asked.stripTrailingZeros().scale() > 1) {
      throw in.invalid(
          "threshold",
          "must be a tenth from 0 to %d, such as 1.5".formatted(Thinned.HIGHEST_THRESHOLD));
    }
    return asked.doubleValue();
  }

  private static void describe(ObjectNode json, Thinned whole, int points, Scores scores) {
    Thinned series = whole.upTo(points);
    json.set("labels", Documents.of(series.labels().toMap()));
    long stretch = Math.max(scores.stretch().toMillis(), series.stretch());
    json.put("thinned", stretch > scores.step().toMillis())
        .put("resolution_seconds", stretch / 1000.0);
    ArrayNode times = json.putArray("times");
    IntStream.range(0, series.size()).forEach(row -> times.add(series.time(row) / 1000.0));
    for (int output = 0; output < Thinned.OUTPUTS.size(); output++) {
      ArrayNode values = json.putArray(Thinned.OUTPUTS.get(output));
      for (int row = 0; row < series.size(); row++) {
        values.add(NowRoute.finite(series.value(output, row)));
      }
    }
  }
}
