package io.tallywatch.reader.file;

import io.tallywatch.reader.file.FileOptions.DateOrder;
import io.tallywatch.reader.file.TimeText.Form;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/** Observes every time in a file, settles how they are written, and then reads them. */
final class TimeColumn {
  private final TextFile file;
  private final FileOptions options;
  private final ZoneRules zone;
  private final TimeText text = new TimeText();
  private Form form = Form.NONE;
  private Cell first = new Cell(0, "");
  private @Nullable Cell dayFirst;
  private @Nullable Cell monthFirst;
  private @Nullable Cell ambiguous;
  private boolean dotted;
  private boolean allSerial = true;
  private boolean allRounded = true;
  private DateOrder order = DateOrder.DAY_FIRST;
  private boolean inRepeatedHour;

  TimeColumn(TextFile file, FileOptions options) {
    this.file = file;
    this.options = options;
    this.zone = options.zone().getRules();
  }

  /** Whether the cell is a time; if so, it is the one to observe or read next. */
  boolean scan(String cell, long line) {
    Form found = text.scan(cell);
    if (found == Form.NONE) {
      return false;
    }
    if (form == Form.NONE) {
      form = found;
      first = new Cell(line, cell);
    } else if (found != form) {
      throw file.error(
          line,
          "the time %s is %s, but %s is %s; write all times in one way"
              .formatted(TextFile.quote(cell), found.description, first, form.description));
    }
    return true;
  }

  void observe(String cell, long line) {
    allSerial = allSerial && text.couldBeSerial();
    allRounded = allRounded && text.isRounded();
    if (form != Form.DATE) {
      return;
    }
    DateText date = text.date;
    dotted |= date.isDotted();
    if (date.hasUnclearYear() && options.dateOrder() == null) {
      throw file.error(
          line,
          "the year in %s could come first or last; write it in full or, if it is last, use %s"
              .formatted(TextFile.quote(cell), Option.DATE_ORDER.with("dmy or mdy")));
    }
    if (dayFirst == null && !date.fits(DateOrder.MONTH_FIRST)) {
      dayFirst = new Cell(line, cell);
    } else if (monthFirst == null && !date.fits(DateOrder.DAY_FIRST)) {
      monthFirst = new Cell(line, cell);
    } else if (ambiguous == null && date.isAmbiguous()) {
      ambiguous = new Cell(line, cell);
    }
  }

  void settle() {
    if (allRounded) {
      throw file.error(
          first.line(),
          ("times such as %s have lost digits, as happens when a spreadsheet saves long numbers;"
                  + " use the original export, or format the column as a number before saving")
              .formatted(first.quoted()));
    }
    if (dayFirst != null && monthFirst != null) {
      throw file.error(
          Math.max(dayFirst.line(), monthFirst.line()),
          "%s has the day first, but %s the month; write all dates in one way"
              .formatted(dayFirst, monthFirst));
    }
    DateOrder given = options.dateOrder();
    if (given != null) {
      Cell against = given == DateOrder.DAY_FIRST ? monthFirst : dayFirst;
      if (against != null) {
        throw file.error(
            against.line(),
            "%s is no date in the order that %s gives; change or remove that option"
                .formatted(against.quoted(), Option.DATE_ORDER));
      }
      order = given;
    } else if (monthFirst != null) {
      order = DateOrder.MONTH_FIRST;
    } else if (dayFirst == null && ambiguous != null && !dotted) {
      throw file.error(
          ambiguous.line(),
          ("%s could have the day or the month first, and no other date tells which; use"
                  + " --date-order dmy for day first or %s for month first")
              .formatted(ambiguous.quoted(), Option.DATE_ORDER.with("mdy")));
    }
  }

  /** Whether the dates are written as they are in countries with a decimal comma. */
  boolean isDotted() {
    return dotted;
  }

  /** The scanned cell in Unix milliseconds; in a repeated hour, the earlier of its readings. */
  long read(String cell, long line) {
    inRepeatedHour = false;
    if (form != Form.DATE) {
      return allSerial ? fromLocal(text.serialMillis(), cell, line) : text.epochMillis();
    }
    if (!text.date.fits(order)) {
      throw file.error(line, "the file changed while it was read; try again");
    }
    long millis = text.date.millis(order);
    return text.date.hasOffset() ? millis : fromLocal(millis, cell, line);
  }

  /** Whether the time just read is a local one that the clocks showed twice. */
  boolean isInRepeatedHour() {
    return inRepeatedHour;
  }

  private long fromLocal(long millis, String cell, long line) {
    LocalDateTime local =
        LocalDateTime.ofEpochSecond(Math.floorDiv(millis, 1000), 0, ZoneOffset.UTC);
    ZoneOffsetTransition change = zone.getTransition(local);
    if (change != null && change.isGap()) {
      throw file.error(
          line,
          "%s never happened in %s, where the clocks skipped it; check %s"
              .formatted(TextFile.quote(cell), options.zone(), Option.TZ));
    }
    inRepeatedHour = change != null;
    ZoneOffset offset = change != null ? change.getOffsetBefore() : zone.getOffset(local);
    return millis - offset.getTotalSeconds() * 1000L;
  }
}
