package io.tallywatch.app.cloudkitty;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.app.wire.Confinement;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.app.wire.Times;
import io.tallywatch.app.wire.Turns;
import io.tallywatch.console.Words;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Grouping.Column;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Version 1's reports and stored dataframes. */
final class ReportRoutes {
  private final Usage usage;
  private final Ledger ledger;

  ReportRoutes(Usage usage, Ledger ledger) {
    this.usage = usage;
    this.ledger = ledger;
  }

  void addTo(Router router, Turns sums, Turns scans) {
    router.get("/v1/report/summary", sums.limit(this::summary));
    router.get("/v1/report/total", sums.limit(this::total));
    router.get("/v1/report/tenants", sums.limit(this::tenants));
    router.get("/v1/storage/dataframes", scans.limit(this::dataframes));
  }

  private void summary(Call call) throws IOException {
    Fields query = call.query("begin", "end", "tenant_id", "all_tenants", "service", "groupby");
    Selection selection = reported(call.caller(), query, "report:get_summary");
    List<Column> groups =
        query.list("groupby").stream().map(key -> column(query, key)).distinct().sorted().toList();
    List<Total> totals = usage.summarize(selection, groups);
    call.stream(
        json -> {
          json.writeStartObject();
          json.writeArrayFieldStart("summary");
          for (Total total : totals) {
            json.writeStartObject();
            json.writeStringField("begin", Times.bare(selection.from()));
            json.writeStringField("end", Times.bare(selection.to()));
            json.writeStringField("tenant_id", value(total, groups.indexOf(Column.SCOPE)));
            json.writeStringField("res_type", value(total, groups.indexOf(Column.TYPE)));
            json.writeStringField("rate", rounded(total.price()));
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeEndObject();
        });
  }

  private static Column column(Fields query, String key) {
    return switch (key.strip()) {
      case "tenant_id" -> Column.SCOPE;
      case "res_type" -> Column.TYPE;
      default ->
          throw query.invalid(
              "groupby",
              "takes tenant_id and res_type, got %s; /v2/summary groups by labels"
                  .formatted(ApiException.quote(key)));
    };
  }

  private static String value(Total total, int index) {
    return index < 0 ? "ALL" : tenant(total.key().get(index));
  }

  /** Posted points may name no scope. */
  private static String tenant(@Nullable String scope) {
    return scope == null || scope.isEmpty() ? "__UNDEF__" : scope;
  }

  /** Five places, spelled as Python spells a float. */
  private static String rounded(BigDecimal price) {
    BigDecimal rate = price.setScale(5, RoundingMode.HALF_EVEN).stripTrailingZeros();
    return price.signum() == 0 ? "0" : rate.setScale(Math.max(1, rate.scale())).toPlainString();
  }

  private void total(Call call) throws IOException {
    Fields query = call.query("begin", "end", "tenant_id", "all_tenants", "service");
    List<Total> totals =
        usage.summarize(reported(call.caller(), query, "report:get_total"), List.of());
    call.reply(200, totals.isEmpty() ? "0" : Words.exact(totals.get(0).price()));
  }

  private Selection reported(Caller caller, Fields query, String policyRule) {
    String tenant =
        query.flag("all_tenants").orElse(false)
            ? null
            : query.given("tenant_id").orElse(caller.projectId());
    caller.require(policyRule, tenant);
    return select(caller, query, tenant, "service");
  }

  private Selection select(Caller caller, Fields query, @Nullable String tenant, String typeName) {
    Confinement.check(caller, tenant);
    Selection range = usage.range(caller, query);
    Selection selection = tenant == null ? range : range.withScopes(Set.of(tenant));
    return query.given(typeName).map(type -> selection.withTypes(Set.of(type))).orElse(selection);
  }

  private void tenants(Call call) throws IOException {
    call.require("report:list_tenants");
    Fields query = call.query("begin", "end");
    Selection range = usage.range(call.caller(), query);
    // CloudKitty's stores know no range here, so with none the answer is every scope ever billed.
    Selection selection =
        new Selection(
            query.has("begin") ? range.from() : Times.EARLIEST,
            query.has("end") ? range.to() : Times.LATEST,
            range.scopes(),
            null,
            Map.of());
    call.reply(
        200,
        ledger.summarize(selection, List.of(Column.SCOPE)).stream()
            .map(total -> total.key().get(0))
            .filter(scope -> !scope.isEmpty())
            .toList());
  }

  private void dataframes(Call call) throws IOException {
    Fields query = call.query("begin", "end", "tenant_id", "resource_type");
    Caller caller = call.caller();
    Optional<String> asked = query.given("tenant_id");
    String own = asked.orElse(caller.projectId());
    caller.require("storage:list_data_frames", own);
    Selection selection =
        select(caller, query, caller.isAdmin() ? asked.orElse(null) : own, "resource_type");
    call.stream(
        json -> {
          json.writeStartObject();
          json.writeArrayFieldStart("dataframes");
          Frames.scan(ledger, selection, 0, Long.MAX_VALUE, entry -> write(json, entry));
          json.writeEndArray();
          json.writeEndObject();
        });
  }

  private static void write(JsonGenerator json, Entry entry) throws IOException {
    json.writeStartObject();
    json.writeStringField("begin", Times.bare(entry.period().begin()));
    json.writeStringField("end", Times.bare(entry.period().end()));
    json.writeStringField("tenant_id", tenant(entry.scope()));
    json.writeArrayFieldStart("resources");
    Map<String, String> calendar = entry.calendarLabels();
    for (Point point : entry.points()) {
      Map<String, String> labels = new LinkedHashMap<>(point.resource().metadata());
      labels.putAll(point.resource().groupby());
      labels.putAll(calendar);
      json.writeStartObject();
      json.writeStringField("service", entry.type());
      json.writeStringField("volume", Words.exact(point.qty()));
      json.writeStringField("rating", Words.exact(point.price()));
      json.writeObjectField("desc", labels);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
