package io.tallywatch.app.bill;

import io.tallywatch.app.bill.sheet.Column;
import io.tallywatch.app.bill.sheet.Sheet;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.console.Words;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.analysis.BillChange;
import io.tallywatch.rating.internal.analysis.CostAnomaly;
import io.tallywatch.rating.internal.analysis.Flag;
import io.tallywatch.rating.internal.analysis.Outlook;
import io.tallywatch.rating.internal.analysis.WhatIf;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints what cost analysis has found. JSON is the API's, with all its detail. */
final class CostTables {
  private final Format format;
  private final ZoneId zone;
  private final PrintWriter out;

  CostTables(Format format, ZoneId zone, PrintWriter out) {
    this.format = format;
    this.zone = zone;
    this.out = out;
  }

  void anomalies(List<CostAnomaly> anomalies, Period range) {
    List<Column<CostAnomaly>> columns =
        List.of(
            Column.text("scope", CostAnomaly::scope),
            Column.text("type", CostAnomaly::type),
            Column.text("kind", CostAnomaly::kind),
            Column.text("since", row -> spell(row.begin())),
            Column.text("until", row -> row.ongoing() ? "now" : spell(row.end())),
            Column.money("excess", CostAnomaly::excess),
            Column.money("actual", CostAnomaly::actual),
            Column.money("expected", CostAnomaly::expected),
            Column.money("of_actual_estimated", CostAnomaly::estimated),
            Column.text("currency", CostAnomaly::currency),
            Column.text(
                "resources",
                row ->
                    row.resources().stream()
                        .map(one -> name(one.labels(), row.scope()))
                        .collect(Collectors.joining(", "))));
    print("Cost anomalies " + spell(range), anomalies, anomalies, columns, null);
  }

  void outlooks(List<Outlook> outlooks) {
    List<Column<Outlook>> columns =
        List.of(
            Column.text("scope", Outlook::scope),
            Column.text("month", Outlook::month),
            Column.money("spent", Outlook::spent),
            Column.money("forecast", Outlook::forecast),
            Column.money("lower", Outlook::lower),
            Column.money("upper", Outlook::upper),
            Column.money("budget", Outlook::budget),
            Column.text("currency", Outlook::currency),
            Column.text("overrun", Outlook::state),
            Column.text("on", row -> Objects.toString(row.overrun(), "")));
    print("Month-end forecasts", outlooks, outlooks, columns, null);
  }

  void flags(List<Flag> flags, Period range) {
    List<Column<Flag>> columns =
        List.of(
            Column.text("scope", Flag::scope),
            Column.text("type", Flag::type),
            Column.text("kind", row -> row.kind().toString()),
            Column.text("from", row -> spell(row.begin())),
            Column.text("to", row -> spell(row.end())),
            Column.count("periods", Flag::periods),
            Column.money("about_unbilled", Flag::missing),
            Column.text("detail", Flag::detail));
    print("Billing checks " + spell(range), flags, flags, columns, null);
  }

  void change(BillChange change) {
    List<Column<BillChange.Line>> columns =
        List.of(
            Column.text("scope", row -> row.equals(change.total()) ? "Total" : row.scope()),
            Column.text("type", BillChange.Line::type),
            Column.money("before", BillChange.Line::before),
            Column.money("prices", BillChange.Line::prices),
            Column.money("new", BillChange.Line::added),
            Column.money("ended", BillChange.Line::ended),
            Column.money("usage", BillChange.Line::usage),
            Column.money("after", BillChange.Line::after),
            Column.text("currency", row -> change.currency()));
    print(
        "The bill %s, beside that %s".formatted(spell(change.after()), spell(change.before())),
        change,
        change.lines(),
        columns,
        change.total());
  }

  void whatIf(WhatIf trial, Period range) {
    List<Column<WhatIf.Line>> columns =
        List.of(
            Column.text("scope", row -> row.equals(trial.total()) ? "Total" : row.scope()),
            Column.text("type", WhatIf.Line::type),
            Column.money("stored", WhatIf.Line::stored),
            Column.money("other", WhatIf.Line::other),
            Column.money("difference", WhatIf.Line::difference),
            Column.text("currency", row -> trial.currency()),
            Column.count("unpriced_points", WhatIf.Line::unpriced));
    print("Other prices " + spell(range), trial, trial.lines(), columns, trial.total());
  }

  private <T> void print(
      String title, Object document, List<T> rows, List<Column<T>> columns, @Nullable T total) {
    if (format == Format.JSON) {
      out.println(Documents.of(document).toPrettyString());
      return;
    }
    if (format == Format.TABLE) {
      out.println(
          "%s (%s)%s"
              .formatted(
                  title,
                  zone.getId().equals("Z") ? "UTC" : zone.getId(),
                  rows.isEmpty() ? ": none" : "\n"));
    }
    Sheet<T> sheet = format.open(columns, out);
    rows.forEach(sheet::add);
    if (total != null && !rows.isEmpty()) {
      sheet.addSum(total);
    }
    sheet.end();
  }

  private static String name(Map<String, String> labels, String scope) {
    return labels.values().stream()
        .filter(value -> !value.equals(scope))
        .collect(Collectors.joining("/"));
  }

  private String spell(Instant time) {
    return format == Format.TABLE
        ? Words.time(time.toEpochMilli(), zone)
        : RangeFlags.spell(time, zone);
  }

  private String spell(Period range) {
    return "from %s to %s".formatted(spell(range.begin()), spell(range.end()));
  }
}
