package io.tallywatch.reader.file;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.reader.file.FileOptions.DecimalMark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Reads a CSV file in two passes. The first learns from whole columns how they are written, and the
 * second converts them, so no text has to be kept.
 */
final class CsvTable {
  private final TextFile file;
  private final FileOptions options;
  private final Budget budget;
  private final Layout layout;
  private final TimeColumn times;
  private long rowCount;

  private CsvTable(TextFile file, FileOptions options, Budget budget, Layout layout) {
    this.file = file;
    this.options = options;
    this.budget = budget;
    this.layout = layout;
    this.times = new TimeColumn(file, options);
  }

  static List<Series> read(TextFile file, String head, FileOptions options, Budget budget)
      throws IOException {
    Layout layout = Layout.of(file, Sample.of(file, head), options);
    CsvTable table = new CsvTable(file, options, budget, layout);
    List<Series> series = table.convert(table.survey());
    Doubts.warn(file, series);
    return series;
  }

  private Roles survey() throws IOException {
    NumberText number = new NumberText();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < layout.names().size(); i++) {
      if (i != layout.timeColumn() && i != layout.clockColumn()) {
        columns.add(new Column(file, number, i, layout.names().get(i)));
      }
    }
    try (DataRows rows = new DataRows(file, layout, times)) {
      Row first = rows.next();
      if (first == null) {
        throw file.error("the file has a header but no rows of data");
      }
      for (Row row = first; row != null; row = rows.next()) {
        budget.addPoints(1);
        rowCount++;
        times.observe(rows.time(), row.line());
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).observe(row);
        }
      }
      times.settle();
      Roles roles = new Roles(file, layout, columns, first, options.valueColumns());
      settleNumbers(roles.values);
      for (Row row : rows.footer()) {
        file.warn(
            "line %d is left out as a footer, as it has no time: %s"
                .formatted(row.line(), row.quoted(layout.dialect().separator())));
      }
      return roles;
    }
  }

  private void settleNumbers(List<Column> values) {
    List<DecimalMark> proven =
        values.stream().map(Column::provenMark).filter(Objects::nonNull).distinct().toList();
    char separator = layout.dialect().separator();
    boolean pointIsUsual = separator == ',' || (separator != ';' && !times.isDotted());
    for (Column column : values) {
      column.settle(options.decimalMark(), proven.size() == 1 ? proven.get(0) : null, pointIsUsual);
    }
  }

  private List<Series> convert(Roles roles) throws IOException {
    Map<List<String>, Points[]> groups = new LinkedHashMap<>();
    List<String> key = new ArrayList<>();
    try (DataRows rows = new DataRows(file, layout, times)) {
      // Rows that were appended since the first pass have had no say in how to read them.
      for (long left = rowCount; left > 0; left--) {
        Row row = rows.next();
        if (row == null) {
          throw file.error("the file changed while it was read; try again");
        }
        key.clear();
        for (int i = 0; i < roles.labels.size(); i++) {
          key.add(row.cell(roles.labels.get(i).index));
        }
        Points[] group = groups.get(key);
        if (group == null) {
          group = newGroup(roles, row);
          groups.put(new ArrayList<>(key), group);
        }
        add(row, times.read(rows.time(), row.line()), roles.values, group);
      }
    }
    List<Series> series = new ArrayList<>();
    for (Points[] group : groups.values()) {
      for (Points points : group) {
        series.add(points.toSeries(options.zone()));
      }
    }
    return List.copyOf(series);
  }

  private Points[] newGroup(Roles roles, Row row) {
    Points[] group = new Points[roles.values.size()];
    for (int i = 0; i < group.length; i++) {
      Labels labels = roles.labelsOf(row, i);
      budget.addSeries(labels.encodedLength());
      group[i] = new Points(labels);
    }
    return group;
  }

  private void add(Row row, long time, List<Column> values, Points[] group) {
    // The first pass counted one point for the row.
    budget.addPoints(group.length - 1);
    for (int i = 0; i < group.length; i++) {
      group[i].add(time, values.get(i).read(row));
      if (times.isInRepeatedHour()) {
        group[i].markRepeatedHour();
      }
    }
  }
}
