package io.tallywatch.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.rating.Period;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Five weeks of a small cloud, generated from a seed. It answers the simplest of queries. */
final class SampleCloud implements Source {
  static final Duration STEP = Duration.ofMinutes(5);
  private static final int DAYS = 35;

  private static final Pattern QUERY =
      Pattern.compile(
          "(?:sum\\s*by\\s*\\(([\\w, ]*)\\)\\s*\\(\\s*)?(\\w+)(?:\\{([^{}]*)})?\\s*(\\))?");

  /** Explore adds this to spare a server work, and applies it again itself. */
  private static final Pattern NARROWING = Pattern.compile("(?s)^\\((.*)\n\\) and on .*");

  private static final Pattern MATCHER = Pattern.compile("\\s*(\\w+)\\s*=\\s*\"([^\"]*)\"\\s*");

  final Instant now;
  final SampleServices services;
  final SampleUsage usage;
  private final Map<String, List<Metric>> byName;

  /** The incidents lie in the days before {@code now}. */
  SampleCloud(long seed, Instant now) {
    this.now = now;
    long step = now.toEpochMilli() / STEP.toMillis() * STEP.toMillis();
    services = new SampleServices(seed, step);
    usage = new SampleUsage(seed, step);
    byName =
        Stream.of(
                services.services.stream().map(SampleServices.Sample::metric).toList(),
                services.hosts,
                usage.metrics)
            .flatMap(List::stream)
            .collect(
                Collectors.groupingBy(
                    metric -> metric.labels().get(Labels.NAME), TreeMap::new, Collectors.toList()));
  }

  Period span() {
    return new Period(now.truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(DAYS)), now);
  }

  Stream<Metric> metrics() {
    return byName.values().stream().flatMap(List::stream);
  }

  /** The config that watches and rates this cloud, as served at that URL. */
  String config(String url) {
    try (InputStream in =
        requireNonNull(SampleCloud.class.getResourceAsStream("tallywatch.yaml"))) {
      return new String(in.readAllBytes(), UTF_8)
          .replace("$URL", url)
          .replace("$START", span().begin().toString())
          .replace("$DEARER", Instant.ofEpochMilli(usage.dearerSince).toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void read(Query query, TimeRange range, Consumer<Series> receiver) {
    Matcher parts = QUERY.matcher(NARROWING.matcher(query.expr()).replaceFirst("$1").strip());
    if (!parts.matches() || (parts.group(1) == null) != (parts.group(4) == null)) {
      throw unanswerable();
    }
    List<Metric> found = select(parts.group(2), requireNonNullElse(parts.group(3), ""));
    TimeRange known =
        new TimeRange(
            Math.max(range.from(), span().begin().toEpochMilli() - Metric.DAY), range.to());
    for (Metric metric :
        parts.group(1) == null
            ? found
            : sums(found, Set.copyOf(List.of(parts.group(1).strip().split("[, ]+", -1))))) {
      Series series = metric.over(known, query.step().toMillis());
      if (series.size() > 0) {
        receiver.accept(series);
      }
    }
  }

  private List<Metric> select(String name, String matchers) {
    List<Metric> found = new ArrayList<>(byName.getOrDefault(name, List.of()));
    for (String text : matchers.isBlank() ? new String[0] : matchers.split(",", -1)) {
      Matcher matcher = MATCHER.matcher(text);
      if (!matcher.matches()) {
        throw unanswerable();
      }
      found.removeIf(metric -> !metric.labels().get(matcher.group(1)).equals(matcher.group(2)));
    }
    return found;
  }

  private static List<Metric> sums(List<Metric> metrics, Set<String> by) {
    Map<Labels, List<Metric>> groups = new TreeMap<>();
    for (Metric metric : metrics) {
      Map<String, String> kept = new HashMap<>(metric.labels().toMap());
      kept.keySet().retainAll(by);
      groups.computeIfAbsent(Labels.of(kept), labels -> new ArrayList<>()).add(metric);
    }
    return groups.entrySet().stream()
        .map(
            group ->
                new Metric(
                    group.getKey(),
                    time ->
                        group.getValue().stream()
                            .mapToDouble(metric -> metric.value().applyAsDouble(time))
                            .filter(Double::isFinite)
                            .reduce(Double::sum)
                            .orElse(Double.NaN)))
        .toList();
  }

  private TallywatchException unanswerable() {
    return new TallywatchException(
        ErrorKind.BAD_QUERY,
        "the demo's datasource knows only NAME{label=\"value\"} and sum by (label) (NAME), for "
            + String.join(", ", byName.keySet()));
  }
}
