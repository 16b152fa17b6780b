package io.tallywatch.app.bill;

import static java.math.BigDecimal.ZERO;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.eclipse.jetty.util.StringUtil.sanitizeXmlString;

import io.tallywatch.app.bill.sheet.Column;
import io.tallywatch.app.bill.sheet.Sheet;
import io.tallywatch.console.Failures;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Sha256;
import io.tallywatch.rating.internal.store.Closing;
import io.tallywatch.rating.internal.store.StatementLine;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes a closed month's statements, from what the ledger has frozen and nothing else. */
final class Statements {
  private static final String ROUNDING =
      "Each line is the exact sum of its charges, rounded once to the currency's smallest unit,"
          + " with halves away from zero. The total is the sum of the rounded lines.";

  private record Row(String kind, StatementLine line) {}

  private final Path folder;

  /** Makes the folder, so that a bad one is refused before anything is frozen. */
  Statements(Path folder) {
    this.folder = folder;
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  static Map<String, List<StatementLine>> byScope(List<StatementLine> lines) {
    return lines.stream()
        .collect(Collectors.groupingBy(StatementLine::scope, TreeMap::new, Collectors.toList()));
  }

  /** By currency. */
  static Map<String, BigDecimal> totals(List<StatementLine> lines) {
    Map<String, BigDecimal> totals = new TreeMap<>();
    lines.forEach(line -> totals.merge(line.currency(), line.amount(), BigDecimal::add));
    return totals;
  }

  /** Returns how many scopes got one. */
  int write(Closing closing, List<StatementLine> lines) {
    Map<String, List<StatementLine>> scopes = byScope(lines);
    try {
      for (Map.Entry<String, List<StatementLine>> scope : scopes.entrySet()) {
        String name = fileName(scope.getKey());
        Files.writeString(
            folder.resolve(name + ".csv"), csv(closing, scope.getKey(), scope.getValue()));
        Files.writeString(
            folder.resolve(name + ".html"), html(closing, scope.getKey(), scope.getValue()));
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
    return scopes.size();
  }

  private TallywatchException unwritable(IOException cause) {
    return Failures.usage(
        "cannot write to %s: %s; run this again with another --out"
            .formatted(folder, Failures.reason(cause)));
  }

  /** The id where that is safe on any file system; otherwise a likeness, made unique by a hash. */
  private static String fileName(String scope) {
    if (scope.matches("[a-z0-9][a-z0-9._-]{0,99}")) {
      return scope;
    }
    String likeness = scope.replaceAll("[^A-Za-z0-9]+", "_");
    byte[] hash = Sha256.newDigest().digest(scope.getBytes(UTF_8));
    return likeness.substring(0, Math.min(60, likeness.length()))
        + "+"
        + HexFormat.of().formatHex(hash, 0, 8);
  }

  private static String csv(Closing closing, String scope, List<StatementLine> lines) {
    List<Column<Row>> columns =
        List.of(
            Column.text("month", row -> closing.month().toString()),
            Column.text("scope", row -> scope),
            Column.text("line", Row::kind),
            Column.text("type", row -> row.line.type()),
            Column.text("adjusts", row -> row.line.adjusts()),
            Column.quantity("qty", row -> row.kind.equals("total") ? null : row.line.qty()),
            Column.text("unit", row -> row.line.unit()),
            Column.money("exact", row -> row.kind.equals("total") ? null : row.line.exact()),
            new Column<>("amount", Column.Kind.MONEY, row -> row.line.amount().toPlainString()),
            Column.text("currency", row -> row.line.currency()));
    StringWriter text = new StringWriter();
    Sheet<Row> sheet = Sheet.csv(columns, new PrintWriter(text));
    lines.forEach(
        line -> sheet.add(new Row(line.adjusts().isEmpty() ? "charge" : "adjustment", line)));
    totals(lines)
        .forEach(
            (currency, total) ->
                sheet.add(
                    new Row(
                        "total",
                        new StatementLine(scope, "", "", "", currency, ZERO, total, total))));
    sheet.end();
    return text.toString();
  }

  private static String html(Closing closing, String scope, List<StatementLine> lines) {
    StringBuilder rows = new StringBuilder();
    for (StatementLine line : lines) {
      String item =
          line.adjusts().isEmpty()
              ? line.type()
              : "Adjustment to %s of %s".formatted(line.type(), line.adjusts());
      BigDecimal qty = line.qty().setScale(6, RoundingMode.HALF_UP).stripTrailingZeros();
      rows.append(row("", item, grouped(qty), line.unit(), line.amount(), line.currency()));
    }
    totals(lines)
        .forEach(
            (currency, total) ->
                rows.append(row(" class=\"total\"", "Total", "", "", total, currency)));
    DateTimeFormatter time =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(closing.zone());
    return """
        <!doctype html>
        <html lang="en">
        <meta charset="utf-8">
        <title>Statement for %1$s: %2$s</title>
        <style>
        @page { margin: 2cm }
        body { font: 11pt/1.4 system-ui, sans-serif; color: #000; max-width: 17cm; margin: 1cm auto }
        h1 { font-size: 18pt; margin: 0 0 .5em }
        dl { display: grid; grid-template-columns: max-content auto; gap: .2em 2em }
        dd { margin: 0 }
        dd, td:first-child { overflow-wrap: anywhere }
        table { width: 100%%; margin: 2em 0; border-collapse: collapse }
        tr { break-inside: avoid }
        th, td { padding: .4em .5em; text-align: left; border-bottom: 1px solid #bbb }
        .number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
        .total { font-weight: bold; border-top: 2px solid #000 }
        footer { font-size: 9pt; color: #444 }
        </style>
        <p>%3$s</p>
        <h1>Statement for %1$s</h1>
        <dl><dt>Scope<dd>%2$s<dt>Time<dd>%4$s to %5$s (%6$s)<dt>Closed<dd>%7$s</dl>
        <table>
        <thead><tr><th>Item<th class="number">Quantity<th>Unit<th class="number">Amount</thead>
        %8$s</table>
        <footer>%9$s</footer>
        </html>
        """
        .formatted(
            closing.month(),
            sanitizeXmlString(scope.isEmpty() ? "(none)" : scope),
            sanitizeXmlString(closing.issuer()),
            time.format(closing.range().begin()),
            time.format(closing.range().end()),
            closing.zone().getId().equals("Z") ? "UTC" : closing.zone().getId(),
            time.format(closing.closed()),
            rows,
            ROUNDING);
  }

  private static String row(
      String attributes, String item, String qty, String unit, BigDecimal amount, String currency) {
    return "<tr%s><td>%s<td class=\"number\">%s<td>%s<td class=\"number\">%s</tr>\n"
        .formatted(
            attributes,
            sanitizeXmlString(item),
            qty,
            sanitizeXmlString(unit),
            sanitizeXmlString((grouped(amount) + " " + currency).strip()));
  }

  private static String grouped(BigDecimal number) {
    String pattern = "%,." + Math.max(0, number.scale()) + "f";
    return String.format(Locale.ROOT, pattern, number);
  }
}
