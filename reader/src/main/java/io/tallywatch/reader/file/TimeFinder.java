package io.tallywatch.reader.file;

import io.tallywatch.reader.file.TimeText.Form;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the column that holds the times, by its header and by what it holds. */
final class TimeFinder {
  private static final Pattern TIME_HEADER =
      Pattern.compile(
          "(?i)[#_@ ]*+(t|ts|ds|dt|epoch|(unix[ _]?)?time([ _]?stamp)?s?|date([ _/]?time)?|day"
              + "|zeit(stempel|punkt)?|uhrzeit|datum([ _/]?(uhr)?zeit)?)"
              + "([ _](s|ms|us|ns|utc)| ?[(\\[].*)?");

  /** How strongly a column claims to be the time, weakest first. */
  private enum Claim {
    NONE,
    SERIALS,
    HEADER_ONLY,
    /** Either is a fair guess: "time" may be a latency, and a byte count as large as an epoch. */
    EPOCHS_OR_NAMED_NUMBERS,
    DATES,
    NAMED_TIMES
  }

  private final TextFile file;
  private final Sample sample;
  private final @Nullable String wanted;
  private final TimeText time = new TimeText();

  TimeFinder(TextFile file, Sample sample, @Nullable String wanted) {
    this.file = file;
    this.sample = sample;
    this.wanted = wanted == null ? null : wanted.strip();
  }

  /** The column that a position counted from 1 stands for, or -1 if the text is none. */
  static int position(String text) {
    return text.matches("[0-9]{1,6}") ? Integer.parseInt(text) - 1 : -1;
  }

  boolean isHeader(String cell) {
    return cell.equalsIgnoreCase(wanted) || TIME_HEADER.matcher(cell).matches();
  }

  int find() {
    if (wanted != null) {
      return findWanted(wanted);
    }
    List<Candidate> all = new ArrayList<>();
    for (int column = 0, width = sample.width(); column < width; column++) {
      all.add(new Candidate(column));
    }
    int most = all.stream().mapToInt(Candidate::count).max().orElse(0);
    Claim best =
        all.stream().map(c -> c.claim(most)).max(Comparator.naturalOrder()).orElse(Claim.NONE);
    if (best == Claim.NONE) {
      throw file.error(
          ("found no column of dates or Unix times in the first %d rows; add one, or name it"
                  + " with %s")
              .formatted(Sample.MAX_ROWS, Option.TIME_COLUMN));
    }
    List<Candidate> tied = all.stream().filter(c -> c.claim(most) == best).toList();
    if (tied.size() == 1 || best == Claim.HEADER_ONLY) {
      return tied.get(0).column;
    }
    List<Candidate> ordered = tied.stream().filter(Candidate::isOrdered).toList();
    List<Candidate> likely = ordered.isEmpty() ? tied : ordered;
    if (best.compareTo(Claim.DATES) < 0 && (likely.size() == 1 || likely.get(0).column == 0)) {
      return likely.get(0).column;
    }
    throw file.error(
        "columns %s could each be the time; choose one by header or position with %s"
            .formatted(
                tied.stream()
                    .limit(5)
                    .map(c -> "" + (c.column + 1))
                    .collect(Collectors.joining(", ")),
                Option.TIME_COLUMN));
  }

  private int findWanted(String wanted) {
    int position = position(wanted);
    if (position >= 0 && position < sample.width()) {
      return position;
    }
    for (Row row : sample.rows()) {
      for (int column = 0; column < row.size(); column++) {
        if (row.cell(column).equalsIgnoreCase(wanted)) {
          return column;
        }
      }
    }
    throw file.error(
        "%s is %s, but there is no such column; give a header, or a position from 1 to %d"
            .formatted(Option.TIME_COLUMN, TextFile.quote(wanted), sample.width()));
  }

  private final class Candidate {
    final int column;
    private boolean named;
    private int dates;
    private int epochs;
    private int serials;
    private int numbers;
    private int rises;
    private int falls;

    Candidate(int column) {
      this.column = column;
      long previous = -1;
      for (Row row : sample.rows()) {
        Form form = time.scan(row.cell(column));
        if (form == Form.NONE) {
          named |= isHeader(row.cell(column));
        } else if (form == Form.DATE) {
          dates++;
        } else {
          numbers++;
          epochs += form.isEpoch() ? 1 : 0;
          serials += time.couldBeSerial() ? 1 : 0;
          long millis = time.epochMillis();
          rises += previous >= 0 && millis > previous ? 1 : 0;
          falls += previous >= 0 && millis < previous ? 1 : 0;
          previous = millis;
        }
      }
    }

    int count() {
      return dates + numbers;
    }

    boolean isOrdered() {
      return (rises == 0) != (falls == 0);
    }

    Claim claim(int most) {
      if (named && (dates + epochs + serials) * 2 > count()) {
        return Claim.NAMED_TIMES;
      } else if (dates * 2 > most) {
        return Claim.DATES;
      } else if (epochs * 2 > most || (named && numbers > 0)) {
        return Claim.EPOCHS_OR_NAMED_NUMBERS;
      } else if (named) {
        return Claim.HEADER_ONLY;
      }
      return serials * 2 > most && isOrdered() ? Claim.SERIALS : Claim.NONE;
    }
  }
}
