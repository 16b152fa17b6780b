package io.tallywatch.reader.file;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over a table's rows of data. Any other row is a comment, the footer, or an error. */
final class DataRows implements Closeable {
  private static final int MAX_FOOTER_ROWS = 20;

  private final TextFile file;
  private final Layout layout;
  private final TimeColumn times;
  private final CsvRows rows;
  private final List<Row> footer = new ArrayList<>();
  private String time = "";
  private boolean started;

  DataRows(TextFile file, Layout layout, TimeColumn times) throws IOException {
    this.file = file;
    this.layout = layout;
    this.times = times;
    this.rows = new CsvRows(file, layout.dialect());
  }

  /** The next row of data, whose time the time column has just scanned. */
  @Nullable Row next() {
    for (Row row = rows.next(); row != null; row = rows.next()) {
      if (row.line() < layout.firstLine()) {
        continue;
      }
      time = layout.timeOf(row);
      if (times.scan(time, row.line())) {
        if (!footer.isEmpty()) {
          throw notATime(footer.get(0));
        }
        checkShape(row);
        started = true;
        return row;
      }
      checkQuotes(row);
      Row header = layout.header();
      if (row.isComment() || (header != null && row.repeats(header))) {
        continue;
      }
      footer.add(row);
      if (!started || !couldBeFooter(row) || footer.size() > MAX_FOOTER_ROWS) {
        throw notATime(footer.get(0));
      }
    }
    return null;
  }

  /** The text of the last row's time. */
  String time() {
    return time;
  }

  /** The rows below the data, such as a total. */
  List<Row> footer() {
    return footer;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  /** A damaged or cut last row still has digits where its time should be; a total has none. */
  private boolean couldBeFooter(Row row) {
    if (row.width() == 1) {
      return !NumberText.isDigit(row.cell(0).charAt(0)) || row.cell(0).endsWith(" rows");
    }
    return time.chars().noneMatch(Character::isDigit);
  }

  private void checkShape(Row row) {
    int columns = layout.names().size();
    if (row.width() > columns) {
      throw file.error(
          row.line(),
          ("%s has %d cells, but the table has %d columns; give each column a header, and put"
                  + " quotes around numbers and text that hold the separator")
              .formatted(row.quoted(layout.dialect().separator()), row.width(), columns));
    }
    checkQuotes(row);
  }

  /** A quote that is never closed takes the following rows into its cell. */
  private void checkQuotes(Row row) {
    for (int i = 0; i < row.size(); i++) {
      String cell = row.cell(i);
      int lineEnd = Math.max(cell.indexOf('\n'), cell.indexOf('\r'));
      if (lineEnd >= 0 && holdsRow(cell.substring(lineEnd))) {
        throw file.error(
            row.line(),
            "the quote before %s is not closed on its row; close or remove it"
                .formatted(TextFile.quote(cell)));
      }
    }
  }

  private boolean holdsRow(String text) {
    long separators = text.chars().filter(c -> c == layout.dialect().separator()).count();
    return separators >= layout.names().size() - 1 && text.chars().anyMatch(Character::isDigit);
  }

  private RuntimeException notATime(Row row) {
    String text = layout.timeOf(row);
    if (text.indexOf(TextFile.UNDECODED) >= 0) {
      return file.error(row.line(), file.notInCharset(text));
    }
    return file.error(
        row.line(),
        ("%s; write a time such as 2024-01-31 13:05:00 or Unix seconds, remove the row, or choose"
                + " another column with %s")
            .formatted(
                text.isEmpty()
                    ? "the row %s has no time".formatted(row.quoted(layout.dialect().separator()))
                    : "%s in column %d is not a time"
                        .formatted(TextFile.quote(text), layout.timeColumn() + 1),
                Option.TIME_COLUMN));
  }
}
