package io.tallywatch.app.bill;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tallywatch.app.bill.sheet.Column;
import io.tallywatch.app.bill.sheet.Sheet;
import io.tallywatch.console.Words;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.internal.analysis.Archive;
import io.tallywatch.rating.internal.analysis.Reasons;
import io.tallywatch.rating.ledger.Basis;
import io.tallywatch.rating.ledger.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows each stored price with its quantity, and the rules of the time that made it. */
final class Trace {
  private record Traced(Charge charge, List<String> rules) {
    Entry entry() {
      return charge.entry();
    }

    String rulesAsJson() {
      ArrayNode list = JsonNodeFactory.instance.arrayNode();
      rules.forEach(list::add);
      return list.toString();
    }
  }

  private final Extract extract;
  private final Archive archive;
  private final @Nullable Sheet<Traced> sheet;
  private long points;
  private long mismatches;

  private Trace(Extract extract) {
    this.extract = extract;
    archive = new Archive(extract.ledger());
    // A table would have to hold every point, and be too wide to read.
    boolean prose = extract.format() == Format.TABLE;
    sheet = prose ? null : extract.format().open(columns(), extract.console().out());
  }

  static void print(Extract extract) {
    Trace trace = new Trace(extract);
    extract.scan(trace::take);
    if (trace.sheet != null) {
      trace.sheet.end();
    }
    if (trace.points == 0) {
      Holdings.note(extract);
    }
    if (trace.mismatches > 0) {
      extract
          .console()
          .warning(
              "for %s, the rules shown do not give the stored price; 'tallywatch rate --redo --dry-run' compares"
                  .formatted(Words.count(trace.mismatches, "point")));
    }
  }

  private List<Column<Traced>> columns() {
    List<Column<Traced>> columns = new ArrayList<>();
    columns.add(Column.text("scope", row -> row.charge.scope()));
    columns.add(Column.text("type", row -> row.entry().type()));
    columns.add(Column.text("begin", row -> extract.spell(row.entry().period().begin())));
    columns.add(Column.text("end", row -> extract.spell(row.entry().period().end())));
    columns.add(Column.json("labels", row -> row.charge.labels()));
    columns.add(Column.quantity("qty", row -> row.charge.point().qty()));
    columns.add(Column.text("unit", row -> row.entry().unit()));
    columns.add(Column.money("price", row -> row.charge.point().price()));
    columns.add(Column.text("currency", row -> extract.currencyOr(row.entry().currency())));
    columns.add(Column.text("origin", row -> row.charge.origin()));
    columns.addAll(
        Bases.columns(row -> row.entry().basis(), "rule_version", "price_list", "meters"));
    columns.add(Column.json("rules", Traced::rulesAsJson));
    return columns;
  }

  private void take(Entry entry) {
    Basis basis = entry.basis();
    Reasons reasons = basis == null ? null : new Reasons(archive, basis, entry, extract.zone());
    if (sheet == null) {
      printHead(entry);
    }
    for (Point point : entry.points()) {
      points++;
      if (reasons != null && reasons.contradict(point)) {
        mismatches++;
      }
      Traced traced =
          new Traced(new Charge(entry, point), reasons == null ? List.of() : reasons.of(point));
      if (sheet == null) {
        printPoint(traced);
      } else {
        sheet.add(traced);
      }
    }
  }

  private void printHead(Entry entry) {
    if (points > 0) {
      say("");
    }
    say(
        String.join(
            "  ",
            Objects.requireNonNullElse(entry.scope(), "(no scope)"),
            entry.type(),
            RangeFlags.spell(entry.period(), extract.zone())));
    Basis basis = entry.basis();
    if (basis != null) {
      say(
          "  rated with rule version %d, %s and meters %s"
              .formatted(
                  basis.ruleVersion(),
                  basis.priceList() == null ? "no price list" : "price list " + basis.priceList(),
                  basis.meters()));
    }
  }

  private void printPoint(Traced row) {
    Entry entry = row.entry();
    say(
        "  %s %s cost %s  %s"
            .formatted(
                Column.plain(row.charge.point().qty()),
                entry.unit(),
                Column.plain(row.charge.point().price())
                    + (" " + extract.currencyOr(entry.currency())).stripTrailing(),
                row.charge.labels()));
    row.rules.forEach(rule -> say("    " + rule));
    if (row.rules.isEmpty()) {
      say(
          entry.basis() == null
              ? "    " + row.charge.origin() + " as it is"
              : "    no rule applied");
    }
  }

  private void say(String line) {
    extract.console().out().println(Words.oneLine(line.stripTrailing()));
  }
}
