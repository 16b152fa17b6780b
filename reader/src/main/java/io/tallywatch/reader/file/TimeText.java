package io.tallywatch.reader.file;

import io.tallywatch.reader.file.FileOptions.DecimalMark;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Tells which form of time a cell has. Numbers are told apart by their size. */
final class TimeText {
  enum Form {
    NONE("not a time", 0),
    DATE("a date", 0),
    /** Seconds from an arbitrary start, or spreadsheet days: only the whole column can tell. */
    SMALL("a small number", 3),
    SECONDS("in Unix seconds", 3),
    MILLIS("in Unix milliseconds", 0),
    MICROS("in Unix microseconds", -3),
    NANOS("in Unix nanoseconds", -6);

    final String description;
    private final int powerToMillis;

    Form(String description, int powerToMillis) {
      this.description = description;
      this.powerToMillis = powerToMillis;
    }

    boolean isEpoch() {
      return this != NONE && this != DATE && this != SMALL;
    }
  }

  // Spreadsheets count days from 1899-12-30; this range is 1954 to 2119.
  private static final double FIRST_SERIAL = 20_000;
  private static final double LAST_SERIAL = 80_000;
  private static final double SERIAL_OF_1970 = 25_569;

  final DateText date = new DateText();
  private final NumberText number = new NumberText();
  private DecimalMark mark = DecimalMark.POINT;
  private Form form = Form.NONE;
  private double value;

  /** The other methods then speak of this cell. */
  Form scan(String cell) {
    if (date.scan(cell)) {
      form = Form.DATE;
    } else if (number.scan(cell) == NumberText.Kind.NUMBER && number.unit().isEmpty()) {
      boolean comma = number.isAmbiguous() ? cell.contains(",") : !number.fits(DecimalMark.POINT);
      mark = comma ? DecimalMark.COMMA : DecimalMark.POINT;
      value = number.value(mark);
      form = formOf(value);
    } else {
      form = Form.NONE;
    }
    return form;
  }

  private static Form formOf(double value) {
    if (value < 0 || value >= 1e19) {
      return Form.NONE;
    } else if (value < 1e8) {
      return Form.SMALL;
    } else if (value < 1e11) {
      return Form.SECONDS;
    } else if (value < 1e14) {
      return Form.MILLIS;
    }
    return value < 1e17 ? Form.MICROS : Form.NANOS;
  }

  boolean couldBeSerial() {
    return form == Form.SMALL && value >= FIRST_SERIAL && value < LAST_SERIAL;
  }

  /** Whether an exponent leaves the time vaguer than a quarter of an hour, as in 1.7E+09. */
  boolean isRounded() {
    return form.isEpoch()
        && number.hasExponent()
        && form.powerToMillis - number.exactValue(mark).scale() >= 6;
  }

  /** A number as Unix milliseconds. */
  long epochMillis() {
    if (form.powerToMillis >= 0) {
      return Math.round(form.powerToMillis == 0 ? value : value * 1000);
    }
    BigDecimal millis = number.exactValue(mark).scaleByPowerOfTen(form.powerToMillis);
    return millis.setScale(0, RoundingMode.HALF_UP).longValue();
  }

  /** Spreadsheet days as local milliseconds. Five decimals are usual, so seconds are whole. */
  long serialMillis() {
    return Math.round((value - SERIAL_OF_1970) * 86_400) * 1000;
  }
}
