package io.tallywatch.app.demo;

import io.tallywatch.app.demo.SampleServices.Incident;
import io.tallywatch.app.demo.SampleServices.Sample;
import io.tallywatch.app.detect.Anomaly;
import io.tallywatch.console.Table;
import io.tallywatch.console.Words;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.TimeRange;
import io.tallywatch.engine.Replay;
import io.tallywatch.engine.Score;
import io.tallywatch.models.Models;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Scores the sample cloud's services, and only then compares the anomalies with what was planted.
 */
final class ServiceReport {
  private static final int DAYS = 21;

  private final PrintWriter out;
  private final Table table =
      new Table(
          "SERIES", "PLANTED", "START (UTC)", "FOUND", "SCORE", "VALUE", "EXPECTED", "REASON");
  private final List<Anomaly> unplanted = new ArrayList<>();
  private int planted;
  private int found;

  ServiceReport(PrintWriter out) {
    this.out = out;
  }

  void print(SampleCloud cloud) {
    Replay replay = Replay.of(Models.load().create(Models.DEFAULT, Map.of()));
    TimeRange range = TimeRange.of(cloud.now.minus(Duration.ofDays(DAYS)), cloud.now);
    long points = 0;
    for (Sample sample : cloud.services.services) {
      Series series = sample.metric().over(range, SampleCloud.STEP.toMillis());
      points += series.size();
      replay.run(List.of(series), scored -> compare(sample, Anomaly.in(scored)));
    }
    out.println(
        "A sample cloud: %d services over %d days, %s, scored one by one with %s."
            .formatted(
                cloud.services.services.size(),
                DAYS,
                Words.count(points, "point"),
                Models.DEFAULT));
    out.println("The model is not told of the incidents. A score above 1 is an anomaly.");
    out.println();
    table.print(out);
    out.println();
    out.println(
        "Found %d of %d planted incidents, with %s.".formatted(found, planted, falseAlarms()));
    out.println();
  }

  private void compare(Sample sample, List<Anomaly> anomalies) {
    Labels labels = sample.metric().labels();
    String name = labels.get("service") + " " + labels.get(Labels.NAME);
    List<Anomaly> left = new ArrayList<>(anomalies);
    for (Incident incident : sample.incidents()) {
      List<Anomaly> hits =
          anomalies.stream()
              .filter(hit -> hit.start() < incident.end() && hit.end() > incident.start())
              .toList();
      left.removeAll(hits);
      addRow(name, incident, hits);
    }
    if (sample.incidents().isEmpty()) {
      table.add(
          name,
          "nothing",
          "-",
          left.isEmpty() ? "nothing" : Words.count(left.size(), "false alarm"),
          "-",
          "-",
          "-",
          "-");
    }
    unplanted.addAll(left);
  }

  private void addRow(String name, Incident incident, List<Anomaly> hits) {
    planted++;
    String start = Words.time(incident.start(), ZoneOffset.UTC);
    if (hits.isEmpty()) {
      table.add(name, incident.story(), start, "missed", "-", "-", "-", "-");
      return;
    }
    found++;
    long delay = hits.get(0).start() - incident.start();
    Score peak = peak(hits);
    table.add(
        name,
        incident.story(),
        start,
        delay <= 0 ? "at once" : "after " + Words.duration(delay),
        Words.number(peak.score()),
        Words.number(peak.y()),
        Words.number(peak.lower()) + " to " + Words.number(peak.upper()),
        hits.get(0).reason().words());
  }

  private String falseAlarms() {
    return unplanted.isEmpty()
        ? "no false alarm"
        : "%s (highest score %s)"
            .formatted(
                Words.count(unplanted.size(), "false alarm"),
                Words.number(peak(unplanted).score()));
  }

  private static Score peak(List<Anomaly> anomalies) {
    return anomalies.stream()
        .map(Anomaly::peak)
        .max(Comparator.comparingDouble(Score::score))
        .orElseThrow();
  }
}
