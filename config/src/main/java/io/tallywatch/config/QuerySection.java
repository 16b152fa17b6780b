package io.tallywatch.config;

import io.tallywatch.core.Connection;
import io.tallywatch.core.Query;
import io.tallywatch.engine.Input;
import io.tallywatch.models.Policy;
import io.tallywatch.models.internal.Scalars;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of {@code reader.queries}.
 *
 * @param offsetOwner the section that {@code offset} was taken from
 */
record QuerySection(
    Section section,
    Query query,
    ZoneId zone,
    Duration offset,
    Section offsetOwner,
    Function<Policy, Policy> policy) {
  private static final String MAX_POINTS = "max_points_per_query";

  /** What a query takes from its reader; {@code connection} is null if that has no server. */
  record Defaults(Duration step, ZoneId zone, Section reader, @Nullable Connection connection) {}

  /** Rewrites {@code alias: expr} as a map, before merging, so that a later file can add to it. */
  static Map<String, @Nullable Object> withLongForms(
      Map<String, @Nullable Object> file, Document document) {
    Map<String, @Nullable Object> reader = Document.copy(file.get("reader"));
    Map<String, @Nullable Object> queries = Document.copy(reader.get("queries"));
    for (Map.Entry<String, @Nullable Object> query : queries.entrySet()) {
      if (query.getValue() instanceof String expr) {
        List<String> path = List.of("reader", "queries", query.getKey());
        document.remark(path, "is in the old form; put the expression under expr");
        query.setValue(Map.of("expr", expr));
        reader.put("queries", queries);
        file.put("reader", reader);
      }
    }
    return file;
  }

  static QuerySection read(String alias, Section in, Defaults defaults) {
    Duration step = in.positiveDuration("step").orElse(defaults.step());
    ZoneId zone = in.zone(defaults.zone());
    Section offsetOwner = in.isSet("offset") ? in : defaults.reader();
    Duration offset =
        offsetOwner.read(owner -> owner.value("offset", Scalars::duration).orElse(Duration.ZERO));
    Function<Policy, Policy> policy = Policies.ofQuery(in);
    String tenant = null;
    int maxPoints = 0;
    Connection connection = defaults.connection();
    if (connection == null) {
      Stream.of("tenant_id", MAX_POINTS)
          .forEach(key -> in.retired(key, "has no effect: the reader has no server"));
    } else {
      tenant = tenant(in, connection);
      int inherited = defaults.reader().read(reader -> reader.integer(MAX_POINTS, 0, 0));
      maxPoints = in.integer(MAX_POINTS, inherited, 0);
    }
    if (in.keys().raw("expr") instanceof Map) {
      throw in.error("expr", "starts with {, so it needs quotes: '{job=\"node\"}'");
    }
    String expr = in.text("expr").orElse("").strip();
    in.need("expr", !expr.isEmpty(), connection == null ? "such as cpu.csv" : "such as node_load1");
    Query query = new Query(alias, expr, step, tenant, maxPoints);
    return new QuerySection(in, query, zone, offset, offsetOwner, policy);
  }

  /** The query as a model sees it whose own policy is {@code fallback}. */
  Input input(Policy fallback) {
    return new Input(query, zone, offset, policy.apply(fallback));
  }

  private static @Nullable String tenant(Section in, Connection connection) {
    String tenant = ClientKeys.tenant(in);
    if (tenant != null && connection.tenant() == null) {
      throw in.error("tenant_id", "needs reader.tenant_id too; set that, such as to multitenant");
    }
    return in.blame("tenant_id", () -> connection.withTenant(tenant)).tenant();
  }
}
