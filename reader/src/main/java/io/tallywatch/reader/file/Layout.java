package io.tallywatch.reader.file;

import io.tallywatch.reader.file.CsvRows.Dialect;
import io.tallywatch.reader.file.TimeText.Form;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the table is in a CSV file.
 *
 * @param names one for each column; empty text where there is no header
 * @param firstLine where the data starts
 * @param clockColumn the time of day, where the time column holds only the date; else -1
 */
record Layout(
    Dialect dialect,
    @Nullable Row header,
    List<String> names,
    long firstLine,
    int timeColumn,
    int clockColumn) {

  static Layout of(TextFile file, Sample sample, FileOptions options) {
    List<Row> rows = sample.rows();
    if (rows.isEmpty()) {
      throw file.error("the file is empty");
    }
    if (sample.width() < 2) {
      throw file.error(
          rows.get(0).line(),
          rows.get(0).quoted(',')
              + " is a single column; a time and a value are needed, with a comma, semicolon, tab"
              + " or | between them");
    }
    TimeFinder finder = new TimeFinder(file, sample, options.timeColumn());
    int timeColumn = finder.find();
    int start = firstTimeRow(rows, timeColumn);
    int header = headerRow(rows.subList(0, start), timeColumn, finder);
    // A row with numbers but no readable time is bad data to report, not a title to skip.
    for (int i = start - 1; i > header; i--) {
      Row row = rows.get(i);
      boolean isData = hasNumber(row, timeColumn) || (header >= 0 && startsAsTime(row, timeColumn));
      if (isData && !row.isComment()) {
        start = i;
      }
    }
    if (start == rows.size()) {
      start = header + 1;
    }
    if (start == rows.size()) {
      throw file.error("the file has a header but no rows of data");
    }
    Row first = rows.get(start);
    Row headerRow = header < 0 ? null : rows.get(header);
    List<String> names = headerRow == null ? new ArrayList<>() : names(headerRow, sample.dialect());
    while (names.size() < Math.max(headerRow == null ? first.size() : 2, timeColumn + 1)) {
      names.add("");
    }
    return new Layout(
        sample.dialect(),
        headerRow,
        names,
        first.line(),
        timeColumn,
        clockColumn(first, timeColumn));
  }

  String timeOf(Row row) {
    String date = row.cell(timeColumn);
    return clockColumn < 0 || date.isEmpty() ? date : date + ' ' + row.cell(clockColumn);
  }

  /** A title may hold a date, so this goes by the first time with a number beside it. */
  private static int firstTimeRow(List<Row> rows, int timeColumn) {
    TimeText time = new TimeText();
    int runStart = -1;
    int firstRun = rows.size();
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (time.scan(row.cell(timeColumn)) == Form.NONE) {
        runStart = -1;
        continue;
      }
      runStart = runStart < 0 ? i : runStart;
      firstRun = Math.min(firstRun, i);
      if (hasNumber(row, timeColumn)) {
        boolean titled = runStart > firstRun && hasHeaderShape(rows.get(runStart - 1), timeColumn);
        return titled ? runStart : firstRun;
      }
    }
    return firstRun;
  }

  /** The last row that names the time column, or else the last that looks like a header. */
  private static int headerRow(List<Row> above, int timeColumn, TimeFinder finder) {
    int shaped = -1;
    for (int i = above.size() - 1; i >= 0; i--) {
      Row row = above.get(i);
      if (finder.isHeader(row.cell(timeColumn)) && row.size() > 1) {
        // "Date,2 January" above the real header is part of the title.
        if (shaped < 0 || !hasDate(row)) {
          return i;
        }
      } else if (shaped < 0
          && !row.isComment()
          && hasHeaderShape(row, timeColumn)
          && !hasDate(row)) {
        shaped = i;
      }
    }
    return shaped;
  }

  private static boolean hasHeaderShape(Row row, int timeColumn) {
    // pandas names the columns of an unnamed frame 0, 1 and so on.
    boolean counted = row.cell(0).isEmpty();
    for (int i = 1; i < row.size(); i++) {
      counted &= row.cell(i).equals(String.valueOf(i - 1));
    }
    return row.width() > 1
        && !startsAsTime(row, timeColumn)
        && (counted || !hasNumber(row, timeColumn));
  }

  private static boolean startsAsTime(Row row, int timeColumn) {
    String cell = row.cell(timeColumn);
    return !cell.isEmpty() && NumberText.isDigit(cell.charAt(0));
  }

  private static boolean hasNumber(Row row, int timeColumn) {
    NumberText number = new NumberText();
    for (int i = 0; i < row.size(); i++) {
      if (i != timeColumn && number.scan(row.cell(i)) == NumberText.Kind.NUMBER) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasDate(Row row) {
    DateText date = new DateText();
    for (int i = 0; i < row.size(); i++) {
      if (date.scan(row.cell(i))) {
        return true;
      }
    }
    return false;
  }

  /** Puts together series names that were typed without quotes and so split at their commas. */
  private static List<String> names(Row header, Dialect dialect) {
    List<String> names = new ArrayList<>();
    int width = header.width();
    for (int i = 0; i < width; i++) {
      StringBuilder name = new StringBuilder(header.cell(i));
      if (header.cell(i).contains("{") && !header.cell(i).contains("}")) {
        int last = i + 1;
        while (last < width
            && !header.cell(last).contains("}")
            && !header.cell(last).contains("{")) {
          last++;
        }
        while (i < last && header.cell(last).endsWith("}")) {
          name.append(dialect.separator()).append(header.cell(++i));
        }
      }
      names.add(name.toString());
    }
    return names;
  }

  private static int clockColumn(Row first, int timeColumn) {
    DateText date = new DateText();
    if (date.scan(first.cell(timeColumn)) && !date.hasClock()) {
      for (int i = 0; i < first.size(); i++) {
        if (date.scanClockOnly(first.cell(i))) {
          return i;
        }
      }
    }
    return -1;
  }
}
