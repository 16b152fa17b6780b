package io.tallywatch.config;

import io.tallywatch.core.Connection;
import io.tallywatch.models.Policy;
import io.tallywatch.models.internal.Scalars;
import io.tallywatch.reader.LogsSource;
import io.tallywatch.reader.QueryRangeSettings;
import io.tallywatch.reader.file.FileOptions;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The {@code reader} section.
 *
 * @param workers the most reads at once; 0 leaves it to the engine
 * @param maxCatchUp how far back a late round reads; null means without limit
 * @param policy the reader's {@code data_range}
 */
record ReaderSection(
    ReaderSettings settings,
    Map<String, QuerySection> queries,
    int workers,
    @Nullable Duration maxCatchUp,
    Function<Policy, Policy> policy) {
  private static final String CATCH_UP = "query_from_last_seen_timestamp";
  private static final String LOOKBACK = "query_last_seen_max_lookback";
  private static final List<String> SERVER_KEYS =
      Document.join(
          ClientKeys.ALL,
          List.of(
              "query_range_path",
              "extra_filters",
              "fetch_timeout",
              "latency_offset",
              "retries",
              "compression",
              "max_points_per_query"));
  private static final List<String> FILE_KEYS =
      List.of("date_order", "decimal", "time_column", "value_column", "encoding");

  private enum DateOrder {
    DMY,
    MDY
  }

  /** {@code optional} is for a preset that needs no reader. */
  static ReaderSection read(Section in, boolean optional) {
    in.allow("sampling_period", "queries", "offset");
    in.note("processing_timeout", "has no effect: replies are processed as they arrive");
    in.note("series_processing_batch_size", "has no effect: series are scored as they arrive");
    int workers = in.integer("workers", 0, 0);
    Duration maxCatchUp = maxCatchUp(in);
    Function<Policy, Policy> policy = Policies.dataRange(in);
    ZoneId zone = in.zone(ZoneOffset.UTC);
    String fallback = optional && !in.isSet(ClientKeys.URL) ? "noop" : "vm";
    ReaderSettings settings = settings(in, in.text("class").orElse(fallback), zone);

    Map<String, Section> sections = in.child("queries").children();
    if (settings instanceof ReaderSettings.Logs) {
      sections.values().forEach(query -> query.run(ReaderSection::refuseMultitenant));
    }
    Optional<Duration> step = in.positiveDuration("sampling_period");
    boolean idle = optional || settings instanceof ReaderSettings.Noop;
    in.need("queries", idle || !sections.isEmpty(), "such as {load: {expr: node_load1}}");
    Map<String, QuerySection> queries = new LinkedHashMap<>();
    if (!sections.isEmpty()) {
      QuerySection.Defaults defaults =
          new QuerySection.Defaults(
              step.orElseThrow(() -> in.missing("sampling_period", "such as 1m")),
              zone,
              in,
              connection(settings));
      sections.forEach(
          (alias, section) ->
              queries.put(alias, section.read(query -> QuerySection.read(alias, query, defaults))));
    }
    return new ReaderSection(settings, queries, workers, maxCatchUp, policy);
  }

  @Nullable String tenant() {
    Connection connection = connection(settings);
    return connection == null ? null : connection.tenant();
  }

  private static @Nullable Connection connection(ReaderSettings settings) {
    if (settings instanceof ReaderSettings.Logs logs) {
      return logs.settings().connection();
    }
    return settings instanceof ReaderSettings.QueryRange range
        ? range.settings().connection()
        : null;
  }

  private static void refuseMultitenant(Section in) {
    if ("multitenant".equals(ClientKeys.tenant(in))) {
      throw in.error(
          "tenant_id", "must be ACCOUNT or ACCOUNT:PROJECT: vlogs reads one tenant at a time");
    }
  }

  private static ReaderSettings settings(Section in, String name, ZoneId zone) {
    List<String> all = Document.join(SERVER_KEYS, FILE_KEYS);
    switch (name) {
      case "vm", "reader.vm.VmReader", "prometheus" -> {
        in.useOnly(SERVER_KEYS, all, name);
        return new ReaderSettings.QueryRange(queryRange(in, QueryRangeSettings::of));
      }
      case "vlogs", "reader.vlogs.VLogsReader" -> {
        in.useOnly(SERVER_KEYS, all, name);
        refuseMultitenant(in);
        if (!filters(in).isEmpty()) {
          throw in.error("extra_filters", "does not go with vlogs; move them into the queries");
        }
        return new ReaderSettings.Logs(queryRange(in, LogsSource::settings));
      }
      case "file" -> {
        in.useOnly(FILE_KEYS, all, name);
        return new ReaderSettings.File(fileOptions(in, zone));
      }
      case "noop", "reader.noop.NoopReader" -> {
        in.useOnly(List.of(), all, name);
        return new ReaderSettings.Noop();
      }
      case "synthetic_vm", "reader.synthetic.SyntheticVmReader" ->
          throw in.error(
              "class",
              "'%s' %s; use vm, prometheus, vlogs or file".formatted(name, Section.UNSUPPORTED));
      default -> throw in.unknownClass(name, "vm", "prometheus", "vlogs", "file", "noop");
    }
  }

  private static QueryRangeSettings queryRange(
      Section in, Function<Connection, QueryRangeSettings> defaults) {
    Connection client = ClientKeys.read(in, Duration.ofSeconds(30));
    Duration timeout = in.positiveDuration("fetch_timeout").orElse(client.timeout());
    QueryRangeSettings base =
        defaults.apply(in.blame("fetch_timeout", () -> client.withTimeout(timeout)));
    String path = in.text("query_range_path").orElse(base.queryRangePath());
    QueryRangeSettings routed = in.blame("query_range_path", () -> base.withQueryRangePath(path));
    List<String> filters = filters(in);
    QueryRangeSettings filtered = in.blame("extra_filters", () -> routed.withExtraFilters(filters));
    Duration latency = in.value("latency_offset", Scalars::duration).orElse(base.latencyOffset());
    return in.blame("latency_offset", () -> filtered.withLatencyOffset(latency))
        .withRetries(in.integer("retries", base.retries(), 0))
        .withCompression(in.keys().choice("compression", base.compression()));
  }

  private static List<String> filters(Section in) {
    Object value = in.keys().raw("extra_filters");
    if (value instanceof Map
        || (value instanceof List<?> list && list.stream().anyMatch(Map.class::isInstance))) {
      throw in.error("extra_filters", "needs quotes around each selector: ['{env=\"prod\"}']");
    }
    return in.keys().list("extra_filters", text -> text).orElse(List.of());
  }

  private static FileOptions fileOptions(Section in, ZoneId zone) {
    return new FileOptions(
        in.value("date_order", text -> Scalars.choice(text, DateOrder.class))
            .map(
                order ->
                    order == DateOrder.DMY
                        ? FileOptions.DateOrder.DAY_FIRST
                        : FileOptions.DateOrder.MONTH_FIRST)
            .orElse(null),
        in.value("decimal", text -> Scalars.choice(text, FileOptions.DecimalMark.class))
            .orElse(null),
        zone,
        in.text("time_column").orElse(null),
        in.keys().list("value_column", text -> text).orElse(List.of()),
        in.value("encoding", ReaderSection::charset).orElse(StandardCharsets.UTF_8));
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "must be an encoding such as UTF-8 or windows-1252, got '%s'".formatted(name), e);
    }
  }

  private static @Nullable Duration maxCatchUp(Section in) {
    Optional<Duration> lookback = in.positiveDuration(LOOKBACK);
    if (in.value(CATCH_UP, Scalars::flag).orElse(true)) {
      return lookback.orElse(null);
    }
    in.warn(LOOKBACK, "has no effect while " + CATCH_UP + " is false");
    return Duration.ZERO;
  }
}
