package io.tallywatch.reader.file;

import io.tallywatch.reader.file.FileOptions.DecimalMark;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Observes a column that is not the time, to learn whether and how it holds numbers. */
final class Column {
  // As a number, 192.168.100.200 would pass for 192 billion in German.
  private static final Pattern ADDRESS = Pattern.compile("\\d{1,3}(\\.[12]\\d\\d){3}");

  final int index;

  /** The header, or empty text if there is none. */
  final String name;

  private final TextFile file;
  private final NumberText number;
  private long numbers;
  private long texts;
  private boolean allAddresses = true;
  private String unit = "";
  private @Nullable Cell firstNumber;
  private @Nullable Cell firstText;
  private @Nullable Cell otherUnit;
  private @Nullable Cell point;
  private @Nullable Cell comma;
  private @Nullable Cell ambiguous;
  private DecimalMark mark = DecimalMark.POINT;

  Column(TextFile file, NumberText number, int index, String name) {
    this.file = file;
    this.number = number;
    this.index = index;
    this.name = name;
  }

  void observe(Row row) {
    String cell = row.cell(index);
    NumberText.Kind kind = number.scan(cell);
    if (kind == NumberText.Kind.NUMBER) {
      observeNumber(cell, row.line());
    } else if (kind == NumberText.Kind.INFINITE) {
      numbers++;
      allAddresses = false;
    } else if (kind == NumberText.Kind.TEXT && texts++ == 0) {
      firstText = new Cell(row.line(), cell);
    }
  }

  private void observeNumber(String cell, long line) {
    numbers++;
    allAddresses = allAddresses && ADDRESS.matcher(cell).matches();
    if (firstNumber == null) {
      firstNumber = new Cell(line, cell);
      unit = number.unit();
    } else if (otherUnit == null && !unit.equals(number.unit())) {
      otherUnit = new Cell(line, cell);
    }
    if (point == null && !number.fits(DecimalMark.COMMA)) {
      point = new Cell(line, cell);
    } else if (comma == null && !number.fits(DecimalMark.POINT)) {
      comma = new Cell(line, cell);
    } else if (ambiguous == null && number.isAmbiguous()) {
      ambiguous = new Cell(line, cell);
    }
  }

  boolean isEmpty() {
    return numbers + texts == 0;
  }

  /** By majority, so that a typo among numbers is reported instead of making them labels. */
  boolean isText() {
    return texts > numbers || (numbers > 0 && allAddresses);
  }

  /** The decimal mark that this column's numbers prove, if they do. */
  @Nullable DecimalMark provenMark() {
    return point != null ? DecimalMark.POINT : comma != null ? DecimalMark.COMMA : null;
  }

  /**
   * Checks that the whole column can be read as numbers in one way.
   *
   * @param given the user's choice of mark
   * @param ofOthers the mark that the file's other columns agree on
   * @param pointIsUsual whether nothing else about the file suggests a decimal comma
   */
  void settle(@Nullable DecimalMark given, @Nullable DecimalMark ofOthers, boolean pointIsUsual) {
    checkCells();
    if (given != null) {
      Cell against = given == DecimalMark.POINT ? comma : point;
      if (against != null) {
        throw file.error(
            against.line(),
            "%s in %s is no number with the mark that %s gives; change or remove that option"
                .formatted(against.quoted(), this, Option.DECIMAL));
      }
    }
    DecimalMark proven = provenMark();
    DecimalMark known = given != null ? given : proven != null ? proven : ofOthers;
    if (known != null) {
      mark = known;
    } else if (ambiguous != null && (ambiguous.text().contains(",") || !pointIsUsual)) {
      throw file.error(
          ambiguous.line(),
          ("%s in %s could be a fraction or a whole number with a thousands separator, and no"
                  + " other number tells which; name the decimal mark with --decimal point or %s")
              .formatted(ambiguous.quoted(), this, Option.DECIMAL.with("comma")));
    }
  }

  private void checkCells() {
    if (firstText != null) {
      throw file.error(
          firstText.line(),
          firstText.text().indexOf(TextFile.UNDECODED) >= 0
              ? file.notInCharset(firstText.text())
              : "%s in %s is not a number; correct or empty the cell, or choose the columns with %s"
                  .formatted(firstText.quoted(), this, Option.VALUE_COLUMN));
    }
    if (otherUnit != null) {
      throw file.error(
          otherUnit.line(),
          ("%s in %s has another unit than %s; export the values unformatted (in Grafana, turn"
                  + " off \"Formatted data\")")
              .formatted(otherUnit.quoted(), this, firstNumber));
    }
    if (point != null && comma != null) {
      throw file.error(
          Math.max(point.line(), comma.line()),
          "in %s, %s needs a decimal point, but %s a decimal comma; write all numbers in one way"
              .formatted(this, point, comma));
    }
  }

  double read(Row row) {
    NumberText.Kind kind = number.scan(row.cell(index));
    if (kind == NumberText.Kind.NUMBER && number.fits(mark)) {
      return number.value(mark);
    } else if (kind == NumberText.Kind.MISSING) {
      return Double.NaN;
    } else if (kind == NumberText.Kind.INFINITE) {
      return number.infinity();
    }
    throw file.error(row.line(), "the file changed while it was read; try again");
  }

  @Override
  public String toString() {
    return "column " + (name.isEmpty() ? String.valueOf(index + 1) : TextFile.quote(name));
  }
}
