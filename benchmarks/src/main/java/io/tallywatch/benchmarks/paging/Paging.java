package io.tallywatch.benchmarks.paging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallywatch.core.Batch;
import io.tallywatch.core.Connection;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TimeRange;
import io.tallywatch.engine.Replay;
import io.tallywatch.engine.Score;
import io.tallywatch.models.Model;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import io.tallywatch.testkit.RuleReplay;
import io.tallywatch.testkit.RuleReplay.Firing;
import io.tallywatch.testkit.Shared;
import io.tallywatch.testkit.VictoriaMetrics;
import io.tallywatch.writer.ImportSink;
import io.tallywatch.writer.PushSettings;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** Scores series with {@code adaptive}, stores the scores, and runs the shipped rules on them. */
public final class Paging {
  private static final long MINUTE = 60_000;
  private static final long MONDAY = Instant.parse("2026-06-01T00:00:00Z").toEpochMilli();
  private static final long WEEK_THREE = MONDAY + 2L * Cloud.WEEK * MINUTE;

  /** The rules need a day of their own history. */
  private static final long EVE = WEEK_THREE - Cloud.DAY * MINUTE;

  private static final Model MODEL = Models.load().create(Models.DEFAULT, Map.of());
  private static final List<String> OUTPUTS = List.of("anomaly_score", "y", "yhat");

  private Paging() {}

  /** Takes {@code kpi}, or a seed and a number of services. */
  public static void main(String[] args) throws Exception {
    try (VictoriaMetrics vm =
            VictoriaMetrics.start(
                RuleReplay.DEDUPLICATE,
                "-memory.allowedBytes=6GB",
                "-search.maxQueryDuration=10m",
                "-search.maxSamplesPerQuery=0");
        Sink sink =
            new ImportSink(
                PushSettings.of(Connection.to(vm.url()).withTimeout(Duration.ofMinutes(5))))) {
      if (args[0].equals("kpi")) {
        real(vm, sink);
      } else {
        generated(vm, sink, Long.parseLong(args[0]), Integer.parseInt(args[1]));
      }
    }
  }

  private static void generated(VictoriaMetrics vm, Sink sink, long seed, int services)
      throws Exception {
    List<Incident> incidents = Incident.ten(seed, services);
    IntStream.range(0, services)
        .parallel()
        .forEach(service -> scoreService(seed, service, incidents, sink));
    List<Firing> pages = RuleReplay.run(vm, EVE, WEEK_THREE + Cloud.WEEK * MINUTE);
    pages.removeIf(page -> page.begin() < WEEK_THREE);
    System.out.printf(
        "seed %d, %,d series%n", seed, services * Cloud.INSTANCES * Signal.values().length);
    for (Incident incident : incidents) {
      List<Firing> own =
          pages.stream()
              .filter(
                  page -> minute(page) >= incident.begin() && minute(page) <= incident.end() + 120)
              .filter(
                  page ->
                      incident.service() < 0
                          || page.job().isEmpty()
                          || page.job().equals("service-" + incident.service()))
              .toList();
      pages.removeAll(own);
      System.out.printf(
          "  %-34s paged after minutes %s%n",
          incident.name(), own.stream().map(page -> minute(page) - incident.begin()).toList());
    }
    System.out.printf(
        "  false pages: %d %s%n",
        pages.size(), pages.stream().map(page -> page.job() + "@" + minute(page)).toList());
  }

  private static long minute(Firing page) {
    return (page.begin() - WEEK_THREE) / MINUTE;
  }

  private static void scoreService(long seed, int service, List<Incident> incidents, Sink sink) {
    Cloud cloud = new Cloud(seed * 1_000_003 + service);
    Batch batch = new Batch();
    for (int instance = 0; instance < Cloud.INSTANCES; instance++) {
      double[][] all = cloud.instance(instance);
      int place = 0;
      for (Signal signal : Signal.values()) {
        double[] values = all[place++];
        for (Incident incident : incidents) {
          for (int t = incident.begin();
              t < incident.end() && incident.strikes(service, instance, signal);
              t++) {
            values[2 * Cloud.WEEK + t] =
                incident.change().applyAsDouble(values[2 * Cloud.WEEK + t]);
          }
        }
        Cloud.smooth(signal, values);
        Series series =
            new Series(
                Labels.of(
                    "for",
                    signal.name().toLowerCase(Locale.ROOT),
                    "job",
                    "service-" + service,
                    "instance",
                    "i" + instance));
        IntStream.range(0, values.length)
            .filter(t -> !Double.isNaN(values[t]))
            .forEach(t -> series.add(MONDAY + t * MINUTE, values[t]));
        score(series, signal.policy(), EVE, batch);
      }
      sink.write(batch);
      batch.clear();
    }
  }

  /** Keeps {@code y} and {@code yhat} only beside and after a score above 0; no rule reads more. */
  private static void score(Series series, Policy policy, long from, Batch batch) {
    Replay.of(MODEL)
        .withPolicy(policy)
        .run(
            List.of(series),
            scored -> {
              int first = series.indexAfter(from - 1);
              Batch.Entry entry = batch.add(series.labels(), OUTPUTS, scored.size() - first);
              double before = 0;
              for (int row = 0; row < entry.size(); row++) {
                Score score = scored.get(first + row);
                boolean read = score.score() > 0 || before > 0;
                entry.setTime(row, score.time());
                entry.setValue(0, row, score.score());
                entry.setValue(1, row, read ? score.y() : Double.NaN);
                entry.setValue(2, row, read ? score.yhat() : Double.NaN);
                before = score.score();
              }
            });
  }

  /**
   * Each series is a service of its own, with no policy, moved by whole weeks to begin together.
   */
  private static void real(VictoriaMetrics vm, Sink sink) throws Exception {
    Path folder = Shared.path("data/detection/kpi");
    Map<String, List<TimeRange>> windows = new TreeMap<>();
    long end = 0;
    double weeks = 0;
    for (Map.Entry<String, JsonNode> file :
        new ObjectMapper().readTree(folder.resolve("windows.json").toFile()).properties()) {
      Series series = new Series(Labels.of("for", "requests", "job", file.getKey()));
      List<String[]> rows;
      try (BufferedReader in =
          new BufferedReader(
              new InputStreamReader(
                  new GZIPInputStream(
                      Files.newInputStream(folder.resolve("data/" + file.getKey() + ".gz"))),
                  UTF_8))) {
        rows = in.lines().skip(1).map(line -> line.split(",", -1)).toList();
      }
      long week = Cloud.WEEK * MINUTE;
      long shift = (MONDAY - 1000 * Long.parseLong(rows.get(0)[0]) + week) / week * week;
      rows.forEach(
          row -> series.add(1000 * Long.parseLong(row[0]) + shift, Double.parseDouble(row[1])));
      windows.put(
          file.getKey(),
          file.getValue()
              .valueStream()
              .map(
                  one ->
                      new TimeRange(
                          1000 * one.path(0).asLong() + shift, 1000 * one.path(1).asLong() + shift))
              .toList());
      end = Math.max(end, series.time(series.size() - 1));
      weeks += (series.time(series.size() - 1) - series.time(0)) / (double) week;
      Batch batch = new Batch();
      score(series, Policy.DEFAULT, 0, batch);
      sink.write(batch);
    }
    List<Firing> pages = RuleReplay.run(vm, MONDAY, end / MINUTE * MINUTE);
    Set<Firing> right = new HashSet<>();
    int[][] counts = new int[2][2];
    windows.forEach(
        (job, labelled) -> {
          for (TimeRange window : labelled) {
            List<Firing> own =
                pages.stream()
                    .filter(
                        page ->
                            page.job().equals(job)
                                && page.begin() <= window.to() + 15 * MINUTE
                                && page.end() >= window.from())
                    .toList();
            right.addAll(own);
            int[] ofLength = counts[window.to() - window.from() >= 15 * MINUTE ? 1 : 0];
            ofLength[0] += own.isEmpty() ? 0 : 1;
            ofLength[1]++;
          }
        });
    System.out.printf(
        "%.0f series-weeks: %d pages, %d of them false; caught %d of %d windows of 15 minutes or more, and %d of %d shorter%n",
        weeks,
        pages.size(),
        pages.size() - right.size(),
        counts[1][0],
        counts[1][1],
        counts[0][0],
        counts[0][1]);
  }
}
