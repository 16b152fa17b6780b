package io.tallywatch.reader.file;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.reader.file.CsvRows.Dialect;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file's first rows, split at the separator that makes a table of them. */
record Sample(Dialect dialect, List<Row> rows) {
  static final int MAX_ROWS = 200;

  // The comma comes last because it also occurs in the numbers of files that use the others.
  private static final String SEPARATORS = "\t;|,";
  private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=([^\"\r\n])\"?[,; ]*[\r\n]");
  private static final int MAX_CELLS = 500_000;

  static Sample of(TextFile file, String head) throws IOException {
    Matcher declared = DECLARED.matcher(head);
    boolean isDeclared = declared.lookingAt();
    List<Sample> samples = new ArrayList<>();
    List<TallywatchException> failures = new ArrayList<>();
    for (char separator : (isDeclared ? declared.group(1) : SEPARATORS).toCharArray()) {
      if (head.indexOf(separator) >= 0) {
        try {
          samples.add(
              read(file, new Dialect(separator, head.contains(separator + " \"")), isDeclared));
        } catch (TallywatchException e) {
          // Quotes that are right for the true separator may be wrong for this one.
          failures.add(e);
        }
      }
    }
    int most = samples.stream().mapToInt(Sample::tableRows).max().orElse(0);
    if (most == 0 && !failures.isEmpty()) {
      throw failures.get(failures.size() - 1);
    }
    for (Sample sample : samples) {
      if (sample.tableRows() * 2 > most) {
        return sample;
      }
    }
    return samples.stream()
        .max(Comparator.comparingInt(Sample::width))
        .orElse(read(file, new Dialect(',', false), false));
  }

  private static Sample read(TextFile file, Dialect dialect, boolean skipFirst) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (CsvRows all = new CsvRows(file, dialect)) {
      int cells = 0;
      for (Row row = all.next(); row != null; row = all.next()) {
        if (!skipFirst || row.line() > 1) {
          rows.add(row);
        }
        cells += row.size();
        if (rows.size() == MAX_ROWS || cells > MAX_CELLS) {
          break;
        }
      }
    }
    return new Sample(dialect, rows);
  }

  int width() {
    return rows.stream().mapToInt(Row::size).max().orElse(0);
  }

  /** The number of rows that split into a time and something else. */
  private int tableRows() {
    TimeText time = new TimeText();
    int count = 0;
    for (Row row : rows) {
      for (int i = 0; row.size() > 1 && i < row.size(); i++) {
        if (time.scan(row.cell(i)) != TimeText.Form.NONE) {
          count++;
          break;
        }
      }
    }
    return count;
  }
}
