package io.tallywatch.app.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.explore.Ask;
import io.tallywatch.app.web.Board.Incident;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.engine.Flagged;
import io.tallywatch.engine.JobStatus;
import io.tallywatch.engine.Score;
import io.tallywatch.engine.TallyStatus;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The live jobs' health, and their anomalies: those that go on first, then by score. */
final class NowRoute {
  private static final System.Logger LOG = System.getLogger("tallywatch.server");
  private static final int CHART_STEPS = 144;
  private static final int LEAST_STEPS = 12;

  /** A chart takes a read of its whole query, which this bounds. */
  private static final long MOST_POINTS = 2_000_000;

  private record Row(Incident incident, JobStatus job, boolean ongoing) {}

  private final Scene scene;
  private final Semaphore reading = new Semaphore(2);

  NowRoute(Scene scene) {
    this.scene = scene;
  }

  void addTo(Operations api) {
    api.get(
        "/api/v1/now",
        "Anomalies of the last day, ranked, and the jobs' health",
        "offset limit charts search",
        this::answer);
  }

  private void answer(Call call, Fields in) throws IOException {
    List<JobStatus> jobs = scene.jobs().get();
    String search = in.text("search").orElse("").toLowerCase(Locale.ROOT);
    List<Row> rows = new ArrayList<>();
    Map<List<String>, JobStatus> byUnit = new HashMap<>();
    for (JobStatus job : jobs) {
      job.units()
          .forEach(
              unit ->
                  unit.queries()
                      .forEach(
                          query ->
                              byUnit.put(List.of(job.scheduler(), unit.modelAlias(), query), job)));
    }
    for (Incident incident : scene.board().recent(System.currentTimeMillis())) {
      Flagged latest = incident.latest();
      JobStatus job =
          byUnit.get(
              List.of(
                  latest.watch().schedulerAlias(),
                  latest.watch().modelAlias(),
                  incident.query().alias()));
      if (job != null
          && (latest.query() + " " + latest.series()).toLowerCase(Locale.ROOT).contains(search)) {
        Instant written = job.watermark();
        rows.add(
            new Row(
                incident,
                job,
                written == null
                    || written.toEpochMilli() - latest.score().time() < incident.step()));
      }
    }
    rows.sort(
        Comparator.comparing(Row::ongoing)
            .thenComparingDouble(
                row -> (row.ongoing ? row.incident.latest().score() : row.incident.peak()).score())
            .reversed());
    List<Row> page =
        rows.stream()
            .skip(in.integer("offset", 0, Integer.MAX_VALUE).orElse(0))
            .limit(in.integer("limit", 1, 100).orElse(20))
            .toList();
    Map<Query, Map<Labels, Series>> charts =
        in.flag("charts").orElse(false) ? charts(page) : Map.of();
    ObjectNode reply =
        Documents.object()
            .put("total", rows.size())
            .put("ongoing", rows.stream().filter(Row::ongoing).count());
    ArrayNode anomalies = reply.putArray("anomalies");
    for (Row row : page) {
      Series chart =
          charts.getOrDefault(row.incident.query(), Map.of()).get(row.incident.latest().series());
      describe(anomalies.addObject(), row, chart);
    }
    ArrayNode health = reply.putArray("jobs");
    jobs.forEach(job -> describe(health.addObject(), job));
    TallyStatus rating = scene.rating() == null ? null : scene.rating().status().get();
    if (rating != null) {
      reply
          .putObject("rating")
          .put("ready", rating.alive() && rating.ledgerReachable())
          .put("lag_seconds", rating.lag().toSeconds())
          .put("scopes", rating.scopes());
    }
    call.reply(200, reply);
  }

  private static void describe(ObjectNode json, Row row, @Nullable Series chart) {
    Flagged latest = row.incident.latest();
    Score score = row.ongoing ? latest.score() : row.incident.peak();
    json.put("query", row.incident.query().alias())
        .put("model", latest.watch().modelAlias())
        .put("ongoing", row.ongoing)
        .put("begin", Instant.ofEpochMilli(row.incident.begin()).toString())
        .put("last", Instant.ofEpochMilli(latest.score().time()).toString())
        .put("reason", score.reason().words())
        .put("score", score.score())
        .put("y", finite(score.y()))
        .put("yhat", finite(score.yhat()))
        .put("yhat_lower", finite(score.lower()))
        .put("yhat_upper", finite(score.upper()))
        .set("labels", Documents.of(latest.series().toMap()));
    if (chart != null) {
      ObjectNode points = json.putObject("chart");
      for (int i = 0; i < chart.size(); i++) {
        points.withArrayProperty("times").add(chart.time(i) / 1000.0);
        points.withArrayProperty("y").add(finite(chart.value(i)));
      }
    }
  }

  static @Nullable Double finite(double value) {
    return Double.isFinite(value) ? value : null;
  }

  private static void describe(ObjectNode json, JobStatus job) {
    json.put("scheduler", job.scheduler())
        .put("query", String.join(",", job.queries()))
        .put("state", job.state().name().toLowerCase(Locale.ROOT))
        .put("live", job.isLive())
        .put("ready", job.isReady())
        .put("progress", job.progress())
        .put("lag_seconds", job.lag().toSeconds())
        .put("series", series(job))
        .put("scored_until", Objects.toString(job.watermark(), null))
        .put("error", job.error());
    job.units().forEach(unit -> json.withArrayProperty("models").add(unit.modelAlias()));
  }

  private static long series(JobStatus job) {
    return job.units().stream().mapToLong(JobStatus.UnitStatus::series).max().orElse(0);
  }

  /** The list must not fail for want of its charts, so those that cannot be had are left out. */
  private Map<Query, Map<Labels, Series>> charts(List<Row> page) {
    Map<Query, Map<Labels, Series>> charts = new HashMap<>();
    if (!reading.tryAcquire()) {
      return charts;
    }
    try {
      page.stream()
          .collect(Collectors.groupingBy(row -> row.incident.query()))
          .forEach((query, rows) -> charts.put(query, read(query, rows)));
    } catch (TallywatchException e) {
      LOG.log(Level.DEBUG, "cannot read a chart", e);
    } finally {
      reading.release();
    }
    return charts;
  }

  private Map<Labels, Series> read(Query query, List<Row> rows) {
    JobStatus job = rows.get(0).job;
    Instant written = job.watermark();
    long steps = Math.min(CHART_STEPS, MOST_POINTS / Math.max(1, series(job)));
    Map<Labels, Series> wanted = new HashMap<>();
    if (written != null && steps >= LEAST_STEPS) {
      TimeRange range =
          new TimeRange(
              written.toEpochMilli() - steps * query.step().toMillis(), written.toEpochMilli());
      rows.stream()
          .map(row -> row.incident.latest())
          .filter(latest -> latest.score().time() >= range.from())
          .forEach(latest -> wanted.put(latest.series(), new Series(latest.series())));
      if (!wanted.isEmpty()) {
        scene
            .source()
            .read(
                query,
                range,
                piece ->
                    Optional.ofNullable(wanted.get(piece.labels()))
                        .ifPresent(whole -> Ask.append(whole, piece)));
      }
    }
    wanted.values().removeIf(series -> series.size() == 0);
    return wanted;
  }
}
