package io.tallywatch.reader.file;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a file that hold anything. */
final class CsvRows implements Closeable {
  static final int MAX_COLUMNS = 100_000;
  static final int MAX_ROW_CHARS = 8 << 20;

  private final TextFile file;
  private final CsvReader<CsvRecord> reader;
  private final Iterator<CsvRecord> records;
  private long line;

  CsvRows(TextFile file, Dialect dialect) throws IOException {
    this.file = file;
    CsvReader.CsvReaderBuilder builder =
        CsvReader.builder()
            .fieldSeparator(dialect.separator())
            .allowExtraFields(true)
            .allowMissingFields(true)
            .allowExtraCharsAfterClosingQuote(!dialect.spaceBeforeQuotes())
            .trimWhitespacesAroundQuotes(dialect.spaceBeforeQuotes())
            .maxBufferSize(MAX_ROW_CHARS);
    CsvRecordHandler handler =
        CsvRecordHandler.of(
            limits ->
                limits
                    .maxFields(MAX_COLUMNS)
                    .maxFieldSize(MAX_ROW_CHARS)
                    .maxRecordSize(MAX_ROW_CHARS));
    this.reader = builder.build(handler, file.open());
    this.records = reader.iterator();
  }

  @Nullable Row next() {
    try {
      while (records.hasNext()) {
        CsvRecord record = records.next();
        line = record.getStartingLineNumber();
        String[] cells = new String[record.getFieldCount()];
        for (int i = 0; i < cells.length; i++) {
          cells[i] = trim(record.getField(i));
        }
        Row row = new Row(line, cells);
        if (row.width() > 0) {
          return row;
        }
      }
      return null;
    } catch (CsvParseException e) {
      throw file.error(
          line + 1,
          ("the next row has a misplaced quote, or is over the limit of %d columns or %d"
                  + " characters; mend the quote, or split the file")
              .formatted(MAX_COLUMNS, MAX_ROW_CHARS));
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private static String trim(String cell) {
    int from = 0;
    int to = cell.length();
    while (from < to && isSpace(cell.charAt(from))) {
      from++;
    }
    while (from < to && isSpace(cell.charAt(to - 1))) {
      to--;
    }
    return cell.substring(from, to);
  }

  /** Includes the no-break spaces that locales put in numbers and times, and a stray BOM. */
  static boolean isSpace(char c) {
    return c == ' '
        || (c >= '\t' && c <= '\r')
        || (c >= 0xA0 && (Character.isSpaceChar(c) || c == 0xFEFF));
  }

  /** How cells are set apart. Allowing space before quotes takes a slower parser. */
  record Dialect(char separator, boolean spaceBeforeQuotes) {}
}
