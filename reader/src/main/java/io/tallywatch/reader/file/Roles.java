package io.tallywatch.reader.file;

import io.tallywatch.core.Labels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Which columns are values and which are labels, and the series that they name together. */
final class Roles {
  private static final Pattern ROW_NUMBERS = Pattern.compile("|#|Unnamed: \\d+");

  // As a label, a note on a few rows would take those rows out of their series.
  private static final Pattern NOTES =
      Pattern.compile("(?i)(note|comment|remark|annotation)s?|(notiz|bemerkung)(en)?|kommentare?");

  final List<Column> values = new ArrayList<>();
  final List<Column> labels = new ArrayList<>();

  private final TextFile file;
  private final List<Map<String, String>> valueNames = new ArrayList<>();
  private final List<String> labelNames = new ArrayList<>();

  Roles(TextFile file, Layout layout, List<Column> columns, Row firstRow, List<String> wanted) {
    this.file = file;
    for (String name : wanted) {
      List<Column> found = find(columns, name.strip());
      values.addAll(found.stream().filter(column -> !values.contains(column)).toList());
    }
    Set<Column> chosen = new HashSet<>(values);
    List<Column> empty = new ArrayList<>();
    for (Column column : columns) {
      if (chosen.contains(column) || isBeside(layout, column, firstRow)) {
        continue;
      }
      if (column.isEmpty()) {
        empty.add(column);
      } else if (column.isText()) {
        labels.add(column);
      } else if (wanted.isEmpty()) {
        values.add(column);
      }
    }
    if (values.isEmpty()) {
      values.add(likeliestValue(empty));
      labels.removeAll(values);
    }
    nameValues();
    nameLabels();
  }

  private List<Column> find(List<Column> columns, String name) {
    List<Column> found = columns.stream().filter(c -> c.name.equals(name)).toList();
    if (found.isEmpty()) {
      found = columns.stream().filter(c -> c.name.equalsIgnoreCase(name)).toList();
    }
    if (found.isEmpty()) {
      int position = TimeFinder.position(name);
      found = columns.stream().filter(c -> c.index == position).toList();
    }
    if (found.isEmpty()) {
      throw file.error(
          "%s is %s, but beside the time there is no such column; the choices start with %s"
              .formatted(
                  Option.VALUE_COLUMN, TextFile.quote(name), columns.stream().limit(10).toList()));
    }
    return found;
  }

  /** Whether the column is neither value nor label: row numbers, notes or a second time. */
  private boolean isBeside(Layout layout, Column column, Row firstRow) {
    if (column.isText()) {
      DateText date = new DateText();
      String cell = firstRow.cell(column.index);
      boolean beside =
          NOTES.matcher(column.name).matches() || date.scan(cell) || date.scanClockOnly(cell);
      if (beside) {
        file.warn(column + " is left out, as it holds neither values nor labels");
      }
      return beside;
    }
    return column.index == 0
        && layout.header() != null
        && layout.names().size() > 2
        && ROW_NUMBERS.matcher(column.name).matches();
  }

  /** With no numbers anywhere: an empty series, or a column of text whose check will say so. */
  private Column likeliestValue(List<Column> empty) {
    Column lastText = labels.isEmpty() ? null : labels.get(labels.size() - 1);
    for (Column column : empty) {
      if (lastText == null || (column.index > lastText.index && !column.name.isEmpty())) {
        return column;
      }
    }
    if (lastText == null) {
      throw file.error("there is no column of values beside the time; add one");
    }
    return lastText;
  }

  private void nameValues() {
    Map<Labels, Integer> uses = new HashMap<>();
    for (Column column : values) {
      String unnamed = values.size() == 1 ? "value" : "column_" + (column.index + 1);
      Map<String, String> name = SeriesName.parse(column.name.isEmpty() ? unnamed : column.name);
      valueNames.add(name);
      uses.merge(Labels.of(name), 1, Integer::sum);
    }
    for (int i = 0; i < values.size(); i++) {
      if (uses.getOrDefault(Labels.of(valueNames.get(i)), 0) > 1) {
        valueNames.get(i).put("column", String.valueOf(values.get(i).index + 1));
      }
    }
  }

  private void nameLabels() {
    Set<String> taken = new HashSet<>();
    valueNames.forEach(name -> taken.addAll(name.keySet()));
    if (values.size() == 1) {
      taken.remove(Labels.NAME);
    }
    for (Column column : labels) {
      String name = column.name.isEmpty() ? "column_" + (column.index + 1) : column.name;
      while (!taken.add(name)) {
        name += "_" + (column.index + 1);
      }
      labelNames.add(name);
    }
  }

  /** The series that the row's cell in the value column at {@code value} belongs to. */
  Labels labelsOf(Row row, int value) {
    Map<String, String> all = new HashMap<>(valueNames.get(value));
    for (int i = 0; i < labels.size(); i++) {
      String cell = row.cell(labels.get(i).index);
      if (cell.indexOf(TextFile.UNDECODED) >= 0) {
        // Two names that differ only in such bytes would become one series.
        throw file.error(row.line(), file.notInCharset(cell));
      }
      all.put(labelNames.get(i), cell);
    }
    return Labels.of(all);
  }
}
