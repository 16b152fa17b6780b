package io.tallywatch.config;

import io.tallywatch.core.Connection;
import io.tallywatch.models.internal.Scalars;
import io.tallywatch.rating.QueryMeter;
import io.tallywatch.rating.internal.promql.PromQl;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the {@code rating} section, over whatever cloudkitty.conf has said. An unknown key is an
 * error here, since a slip would end up on an invoice.
 */
final class RatingSection {
  private static final String DATASOURCE = "datasource";
  private static final Duration LONGEST_PERIOD = Duration.ofDays(366);
  private static final List<String> KEYS =
      List.of(
          DATASOURCE,
          "scope_label",
          "scopes",
          "period",
          "wait",
          "timezone",
          "start",
          "database",
          "issuer",
          "currency",
          "undated_mappings",
          "start_fresh",
          "budgets",
          "default_budget",
          "write_costs",
          "meters",
          "prices");
  private static final List<String> METER_KEYS =
      List.of("query", "unit", "kind", "step", "per", "factor", "description", "category");

  private RatingSection() {}

  /** Reads all but the prices. {@code reader} is the section of that name, with its settings. */
  static void read(Section in, Section readerKeys, ReaderSettings reader, RatingDraft job) {
    in.refuseOthers(KEYS);
    datasource(in, readerKeys, reader, job);
    job.scopeKey = in.value("scope_label", RatingSection::label).orElse(job.scopeKey);
    in.need(
        "scope_label", !job.scopeKey.isEmpty(), "the label that says who pays, such as namespace");
    in.keys().list("scopes", text -> text).ifPresent(scopes -> job.fetcher = scopes(in, scopes));
    job.period = length(in, "period").orElse(job.period);
    checkPeriod(in, job.period);
    job.delay = in.value("wait", Scalars::duration).orElse(job.delay);
    in.keys().require("wait", !job.delay.isNegative(), "must be 0 or more");
    job.zone = in.value("timezone", Section::toZone).orElse(job.zone);
    job.start = in.value("start", text -> PriceSection.time(text, job.zone)).orElse(null);
    in.text("database").ifPresent(url -> job.database = url);
    job.issuer = in.text("issuer").orElse("");
    job.undatedMappings = in.flag("undated_mappings", job.undatedMappings);
    job.startsFresh = in.flag("start_fresh", job.startsFresh);
    job.writesCosts = in.flag("write_costs", true);
    BudgetSection.read(in, job);
    Section meters = in.child("meters");
    meters.children().forEach((name, meter) -> meter.run(keys -> addMeter(name, keys, job)));
    in.need(
        "meters",
        !job.meters.isEmpty(),
        "such as {gpu: {query: 'sum by (namespace) (gpus_in_use)', unit: GPU-Hours}}");
  }

  /** Elsewhere 1M is a minute. On a bill it is meant as a month, which is 43,200 times as long. */
  private static Optional<Duration> length(Section in, String key) {
    Optional<Duration> length = in.positiveDuration(key);
    in.keys()
        .require(
            key,
            !in.text(key).orElse("").strip().matches("[\\d.]+\\s*M"),
            "must be a fixed length, which months are not: write 30d or 730h, or 1m for a minute");
    return length;
  }

  static void checkPeriod(Section in, Duration period) {
    in.keys()
        .require(
            "period",
            period.toMillisPart() == 0 && period.compareTo(LONGEST_PERIOD) <= 0,
            "must be whole seconds, and at most 366 days");
  }

  static String label(String text) {
    if (!PromQl.isName(text)) {
      throw new IllegalArgumentException(
          "must name a label, such as project_id or namespace, got '%s'".formatted(text));
    }
    return text;
  }

  private static void datasource(
      Section in, Section readerKeys, ReaderSettings reader, RatingDraft job) {
    Duration timeout = Duration.ofMinutes(1);
    if (in.keys().raw(DATASOURCE) instanceof Map) {
      Section server = in.child(DATASOURCE);
      server.refuseOthers(ClientKeys.ALL);
      job.datasource = server.read(keys -> ClientKeys.read(keys, timeout));
    } else if (in.isSet(DATASOURCE)) {
      if (in.keys().raw(DATASOURCE) instanceof List) {
        throw in.error(DATASOURCE, "must be one URL, or a map with datasource_url");
      }
      String url = in.text(DATASOURCE).orElseThrow().strip();
      job.datasource = in.blame(DATASOURCE, () -> Connection.to(url)).withTimeout(timeout);
    } else if (job.datasource == null && job.aetos == null) {
      if (!(reader instanceof ReaderSettings.QueryRange range)) {
        throw in.missing(DATASOURCE, "such as http://localhost:8428");
      }
      job.datasource = range.settings().connection();
      for (String key : List.of("extra_filters", "query_range_path")) {
        readerKeys.warn(key, "is not applied to rating; set rating.datasource to say so");
      }
    }
  }

  private static ScopeList scopes(Section in, List<String> scopes) {
    if (scopes.isEmpty()) {
      throw in.error("scopes", "is empty, so nothing would be rated; remove it to rate all");
    }
    if (in.keys().raw("scopes") instanceof String text && text.contains(",")) {
      throw in.error("scopes", "must be a list; put it in brackets, as in [team-a, team-b]");
    }
    return in.blame("scopes", () -> new ScopeList.Fixed(scopes));
  }

  private static void addMeter(String name, Section in, RatingDraft job) {
    in.refuseOthers(METER_KEYS);
    if (job.metrics.containsKey(name)
        || job.meters.stream().anyMatch(other -> other.type().equals(name))) {
      throw in.report().error(in.path(), "is also a name in metrics.yml; rename one of them");
    }
    if (job.datasource == null) {
      throw in.report().error(in.path(), "cannot be read through Aetos; set rating.datasource");
    }
    String query =
        in.text("query")
            .orElseThrow(() -> in.missing("query", "such as 'sum by (namespace) (gpus_in_use)'"));
    String unit = in.text("unit").orElseThrow(() -> in.missing("unit", "such as GPU-Hours"));
    boolean counter = in.keys().choice("kind", QueryMeter.Kind.GAUGE) == QueryMeter.Kind.COUNTER;
    if (counter && in.isSet("per")) {
      throw in.error("per", "is for a gauge; remove it, and scale a counter with factor");
    }
    Optional<Duration> step = in.positiveDuration("step");
    Optional<Duration> per = length(in, "per");
    BigDecimal factor = in.value("factor", ExactNumbers::fraction).orElse(BigDecimal.ONE);
    QueryMeter meter =
        in.blameAny(
            List.of(in),
            () -> {
              QueryMeter plain =
                  counter
                      ? QueryMeter.counter(name, unit, query.strip())
                      : QueryMeter.gauge(name, unit, query.strip());
              return plain
                  .withStep(step.orElse(plain.step()))
                  .withPer(per.orElse(plain.per()))
                  .withFactor(factor)
                  .withDescription(in.text("description").orElse(""))
                  .withCategory(in.text("category").orElse(""));
            });
    if (job.period.toSeconds() % meter.step().toSeconds() != 0) {
      throw in.error(
          "step",
          "is %s, and the period of %s is not a multiple of it; change one of them"
              .formatted(Scalars.format(meter.step()), Scalars.format(job.period)));
    }
    job.meters.add(meter);
    job.metrics.put(name, Map.of("unit", unit));
  }
}
