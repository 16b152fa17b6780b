package io.tallywatch.config;

import io.tallywatch.core.TimeRange;
import io.tallywatch.engine.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One scheduler of a config.
 *
 * @param schedule null for one that never fires
 */
record SchedulerSection(Section section, @Nullable Schedule schedule) {
  private static final List<String> PERIODIC =
      List.of("infer_every", "fit_window", "fit_every", "start_from", "tz", "scatter_infer_jobs");
  private static final List<String> ONEOFF =
      Stream.of("fit_start", "fit_end", "infer_start", "infer_end")
          .flatMap(name -> Stream.of(name + "_iso", name + "_s"))
          .toList();
  private static final List<String> BACKTESTING =
      List.of(
          "from",
          "from_iso",
          "from_s",
          "to",
          "to_iso",
          "to_s",
          "fit_window",
          "fit_every",
          "inference_only",
          "exact",
          "infer_every",
          "n_jobs");
  private static final List<String> ALL =
      Stream.of(PERIODIC, ONEOFF, BACKTESTING).flatMap(List::stream).distinct().toList();

  /** What Go, and so the Kubernetes operator, writes for a time that is not set. */
  private static final Instant UNSET = Instant.parse("0001-01-01T00:00:00Z");

  private static final Pattern TIME_OF_DAY = Pattern.compile("([01]?\\d|2[0-3])(:[0-5]\\d){1,2}");

  private record Moment(String key, long millis) {}

  static SchedulerSection read(Section in, @Nullable Duration maxCatchUp) {
    String name = in.text("class").orElse("periodic");
    switch (name) {
      case "periodic", "scheduler.periodic.PeriodicScheduler" -> {
        in.useOnly(PERIODIC, ALL, name);
        boolean hasRange =
            in.keys().keys().stream().anyMatch(key -> key.matches("from|.*_(iso|s)"));
        in.need(
            "class",
            in.isSet("class") || !hasRange,
            "as backtesting or oneoff, to use a time range");
        return new SchedulerSection(in, periodic(in, maxCatchUp));
      }
      case "oneoff", "scheduler.oneoff.OneoffScheduler" -> {
        in.useOnly(ONEOFF, ALL, name);
        return new SchedulerSection(
            in,
            new Schedule.OneOff(
                range(in, "fit_start", "fit_end"), range(in, "infer_start", "infer_end")));
      }
      case "backtesting", "scheduler.backtesting.BacktestingScheduler" -> {
        in.useOnly(BACKTESTING, ALL, name);
        return new SchedulerSection(in, backtest(in));
      }
      case "noop", "scheduler.noop.NoopScheduler" -> {
        in.useOnly(List.of(), ALL, name);
        return new SchedulerSection(in, null);
      }
      default -> throw in.unknownClass(name, "periodic", "oneoff", "backtesting", "noop");
    }
  }

  /** Reports what this scheduler cannot do for a model that learns as it scores. */
  void checkOnline() {
    if (schedule instanceof Schedule.OneOff once && once.fit().to() > once.infer().from()) {
      section.warn(
          moment(section, "fit_end").key(),
          "reaches into the infer range; online models fit only on what comes before it, and learn"
              + " the rest as they score it");
    }
  }

  private static Schedule periodic(Section in, @Nullable Duration maxCatchUp) {
    Duration inferEvery = duration(in, "infer_every", "1m");
    ZoneId zone = in.zone(ZoneOffset.UTC);
    Schedule.Start start = in.value("start_from", text -> start(text.strip(), zone)).orElse(null);
    if (start == null) {
      in.note("tz", "has no effect without start_from; calendars follow the reader's tz");
    }
    return new Schedule.Periodic(
        inferEvery,
        duration(in, "fit_window", "1d"),
        in.positiveDuration("fit_every").orElse(inferEvery),
        start,
        in.keys().flag("scatter_infer_jobs", false),
        maxCatchUp);
  }

  private static Schedule.@Nullable Start start(String text, ZoneId zone) {
    if (TIME_OF_DAY.matcher(text).matches()) {
      return new Schedule.StartDaily(
          LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text), zone);
    }
    try {
      Instant instant = Instants.iso(text, zone);
      return instant.equals(UNSET) ? null : new Schedule.StartAt(instant);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "must be a time such as 20:00 or 2025-05-08T20:00:00Z, got '%s'".formatted(text), e);
    }
  }

  private static Schedule backtest(Section in) {
    if (!in.keys().flag("exact", true)) {
      in.warn("exact", "false has no effect: online models always learn point by point");
    }
    if (in.positiveDuration("infer_every").isPresent()) {
      in.note("infer_every", "has no effect in a backtest: scores do not depend on batching");
    }
    in.note("n_jobs", "has no effect: queries run in parallel, and a query's segments in order");
    return new Schedule.Backtest(
        range(in, "from", "to"),
        duration(in, "fit_window", "1d"),
        duration(in, "fit_every", "1d"),
        in.keys().flag("inference_only", false));
  }

  private static Duration duration(Section in, String key, String example) {
    return in.positiveDuration(key).orElseThrow(() -> in.missing(key, "such as " + example));
  }

  private static TimeRange range(Section in, String start, String end) {
    Moment from = moment(in, start);
    Moment to = moment(in, end);
    in.keys().require(to.key(), to.millis() > from.millis(), "must be after " + from.key());
    return new TimeRange(from.millis(), to.millis());
  }

  /** A time under any of its keys. Generated configs write them all, the unused ones as zero. */
  private static Moment moment(Section in, String name) {
    Map<String, Instant> given = new LinkedHashMap<>();
    String iso = name + "_iso";
    String seconds = name + "_s";
    in.value(iso, text -> Instants.iso(text, ZoneOffset.UTC)).ifPresent(at -> given.put(iso, at));
    in.value(seconds, Instants::seconds).ifPresent(at -> given.put(seconds, at));
    if (in.isPresent(name)) {
      in.value(name, Instants::parse).ifPresent(at -> given.put(name, at));
    }
    if (given.size() > 1) {
      given.remove(seconds, Instant.EPOCH);
    }
    given.remove(iso, UNSET);
    if (given.isEmpty()) {
      throw in.missing(
          iso,
          "such as 2025-05-08T00:00:00Z, or give "
              + seconds
              + in.report().misspelling(in, seconds));
    }
    Map.Entry<String, Instant> first = given.entrySet().iterator().next();
    given.forEach(
        (key, at) -> {
          if (!at.equals(first.getValue())) {
            in.warn(key, "has no effect beside %s; remove one".formatted(first.getKey()));
          }
        });
    return new Moment(first.getKey(), first.getValue().toEpochMilli());
  }
}
