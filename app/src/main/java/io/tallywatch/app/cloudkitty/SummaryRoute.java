package io.tallywatch.app.cloudkitty;

import static io.tallywatch.app.wire.ApiException.quote;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.app.wire.Times;
import io.tallywatch.app.wire.Turns;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Version 2's summary: exact sums, grouped by type, label or time. */
final class SummaryRoute {
  private static final Map<String, String> CALENDAR =
      Map.of(
          "time-d", "day_of_the_year",
          "time-w", "week_of_the_year",
          "time-m", "month",
          "time-y", "year");
  private static final Pattern SUM =
      Pattern.compile(
          "(?i:sum)\\s*\\(\\s*(\"?)(qty|price)\\1\\s*\\)(?:\\s+(?i:as)\\s+(?:(\\w+)|\"([^\"]+)\"))?");

  /** A column of sums. */
  private record Sum(String name, Function<Total, BigDecimal> value) {}

  private final Usage usage;
  private final Duration period;

  SummaryRoute(Usage usage, Duration period) {
    this.usage = usage;
    this.period = period;
  }

  void addTo(Router router, Turns sums) {
    router.get("/v2/summary", sums.limit(this::get));
  }

  private void get(Call call) throws IOException {
    call.caller().require("summary:get_summary", call.caller().projectId());
    Fields query =
        call.query(
            "begin",
            "end",
            "groupby",
            "filters",
            "response_format",
            "custom_fields",
            "offset",
            "limit");
    Selection selection = usage.filtered(call.caller(), query);
    Page page = Page.of(query);
    String format = query.text("response_format").orElse("table");
    if (!Set.of("table", "object").contains(format)) {
      throw query.invalid("response_format", "must be table or object, got " + quote(format));
    }
    List<Sum> sums = sums(query);
    List<String> groups = groups(query);
    List<String> columns = columns(sums, groups);
    SummaryRows rows = rows(selection, groups, query.list("groupby").contains("time"));
    int size = page.size(rows.count());
    boolean table = format.equals("table");
    call.stream(
        json -> {
          json.writeStartObject();
          json.writeNumberField("total", rows.count());
          if (table) {
            json.writeObjectField("columns", size == 0 ? List.of() : columns);
          }
          json.writeArrayFieldStart("results");
          rows.forEach(
              page.offset(), size, row -> write(json, table ? null : columns, cells(row, sums)));
          json.writeEndArray();
          json.writeStringField("format", format);
          json.writeEndObject();
        });
  }

  private static List<Sum> sums(Fields query) {
    List<Sum> sums = new ArrayList<>();
    int unnamed = 0;
    for (String field : query.list("custom_fields")) {
      Matcher parts = SUM.matcher(field.strip());
      if (!parts.matches()) {
        throw query.invalid(
            "custom_fields",
            "takes only SUM(qty) and SUM(price), each with an optional AS NAME, got "
                + quote(field.strip()));
      }
      String name = parts.group(3) != null ? parts.group(3) : parts.group(4);
      if (name == null) {
        name = unnamed == 0 ? "sum" : "sum_" + unnamed;
        unnamed++;
      }
      sums.add(new Sum(name, parts.group(2).equals("qty") ? Total::qty : Total::price));
    }
    if (sums.size() > Usage.MAX_KEYS) {
      throw query.invalid("custom_fields", "has more than %d sums".formatted(Usage.MAX_KEYS));
    }
    return sums.isEmpty()
        ? List.of(new Sum("qty", Total::qty), new Sum("rate", Total::price))
        : sums;
  }

  /** The keys that get a column, which {@code time} does not. */
  private static List<String> groups(Fields query) {
    List<String> groups =
        query.list("groupby").stream()
            .filter(key -> !key.equals("time"))
            .map(key -> CALENDAR.getOrDefault(key, key))
            .distinct()
            .toList();
    if (groups.size() > Usage.MAX_KEYS) {
      throw query.invalid("groupby", "has more than %d keys".formatted(Usage.MAX_KEYS));
    }
    for (String key : groups) {
      if (key.startsWith("time-")) {
        throw query.invalid(
            "groupby", "knows time, time-d, time-w, time-m and time-y, but not " + quote(key));
      }
    }
    return groups;
  }

  private static List<String> columns(List<Sum> sums, List<String> groups) {
    List<String> columns = new ArrayList<>(List.of("begin", "end"));
    sums.forEach(sum -> columns.add(sum.name()));
    columns.addAll(groups);
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (!seen.add(column)) {
        throw new ApiException(
            400,
            "two columns would be named %s; change 'groupby' or the names in 'custom_fields'"
                .formatted(quote(column)));
      }
    }
    return columns;
  }

  private SummaryRows rows(Selection selection, List<String> groups, boolean byPeriod) {
    List<Grouping> groupings = new ArrayList<>(groups.stream().map(usage::grouping).toList());
    if (!byPeriod) {
      return SummaryRows.whole(selection, usage.summarize(selection, groupings));
    }
    groupings.addAll(List.of(Grouping.Column.BEGIN, Grouping.Column.END));
    return SummaryRows.byPeriod(selection, usage.summarize(selection, groupings), period);
  }

  private static List<@Nullable Object> cells(SummaryRows.Row row, List<Sum> sums) {
    List<@Nullable Object> cells = new ArrayList<>();
    cells.add(Times.withOffset(row.begin()));
    cells.add(Times.withOffset(row.end()));
    Total total = row.total();
    for (Sum sum : sums) {
      cells.add(total == null ? null : sum.value().apply(total).stripTrailingZeros());
    }
    cells.addAll(row.groups());
    return cells;
  }

  /** As an object if there are names, else as an array. */
  private static void write(
      JsonGenerator json, @Nullable List<String> names, List<@Nullable Object> cells)
      throws IOException {
    if (names == null) {
      json.writeObject(cells);
      return;
    }
    json.writeStartObject();
    for (int i = 0; i < names.size(); i++) {
      json.writeObjectField(names.get(i), cells.get(i));
    }
    json.writeEndObject();
  }
}
