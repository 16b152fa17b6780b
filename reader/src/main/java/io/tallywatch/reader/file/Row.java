package io.tallywatch.reader.file;

/** One CSV record: the line that it starts on, and its cells with no space around them. */
final class Row {
  private final long line;
  private final String[] cells;

  Row(long line, String[] cells) {
    this.line = line;
    this.cells = cells;
  }

  long line() {
    return line;
  }

  int size() {
    return cells.length;
  }

  /** Empty past the row's end, because spreadsheets may leave trailing empty cells out. */
  String cell(int column) {
    return column < cells.length ? cells[column] : "";
  }

  /** The number of cells up to the last that holds anything. */
  int width() {
    int width = cells.length;
    while (width > 0 && cells[width - 1].isEmpty()) {
      width--;
    }
    return width;
  }

  boolean isComment() {
    return cell(0).startsWith("#") && !NumberText.isMissing(cell(0));
  }

  boolean repeats(Row other) {
    for (int i = Math.max(size(), other.size()) - 1; i >= 0; i--) {
      if (!cell(i).equals(other.cell(i))) {
        return false;
      }
    }
    return true;
  }

  /** The cells as a message shows them. */
  String quoted(char separator) {
    return TextFile.quote(String.join(String.valueOf(separator), cells));
  }
}
