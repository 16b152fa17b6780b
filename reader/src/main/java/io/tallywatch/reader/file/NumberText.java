package io.tallywatch.reader.file;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import io.tallywatch.reader.file.FileOptions.DecimalMark;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;

/** Takes a cell apart as a number, without yet deciding what its points and commas mean. */
final class NumberText {
  enum Kind {
    MISSING,
    INFINITE,
    NUMBER,
    TEXT
  }

  private static final int MAX_LENGTH = 400;
  private static final int MAX_UNIT_LENGTH = 16;
  private static final String CURRENCIES = "$€£¥";
  private static final Set<String> MISSING =
      words(
          "- -- – — nan -nan null none nil undefined na n/a <na> \\n #n/a #nv #div/0! #value!"
              + " #wert! #num! #zahl! #ref! #bezug! #name? #null!");
  private static final Set<String> INFINITE = words("inf infinity ∞");

  // Any word after a space is a unit. With no space, 5xx and 1a are more likely labels.
  private static final Set<String> ATTACHED_UNITS =
      words("% ‰ ° °c °f $ € £ ¥ ns µs μs us ms s min h k m g b kb mb gb tb kib mib gib tib");

  private final char[] digits = new char[MAX_LENGTH + 1];
  private String text = "";
  private int from;
  private int mantissaEnd;
  private int end;
  private boolean negative;
  private boolean hasMarks;
  private boolean fitsPoint;
  private boolean fitsComma;
  private String unit = "";

  private static Set<String> words(String words) {
    return Set.of(words.split(" ", -1));
  }

  static boolean isMissing(String cell) {
    return cell.isEmpty()
        || (cell.length() < 10 && MISSING.contains(cell.toLowerCase(Locale.ROOT)));
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** The other methods then speak of this cell. */
  Kind scan(String cell) {
    text = cell;
    unit = "";
    int limit = cell.length();
    if (limit > MAX_LENGTH) {
      return Kind.TEXT;
    }
    boolean bracketed = at(0) == '(' && cell.endsWith(")");
    boolean trailingMinus = at(limit - 1) == '-' && isDigit(at(0));
    negative = bracketed || trailingMinus;
    limit -= negative ? 1 : 0;
    from = skipSign(bracketed ? 1 : 0);
    if (CURRENCIES.indexOf(at(from)) >= 0) {
      unit = cell.substring(from, from + 1);
      from = skipSign(CsvRows.isSpace(at(from + 1)) ? from + 2 : from + 1);
    }
    if (!scanMantissa()) {
      if (isMissing(cell)) {
        return Kind.MISSING;
      }
      boolean infinite = INFINITE.contains(cell.substring(from).toLowerCase(Locale.ROOT));
      return infinite ? Kind.INFINITE : Kind.TEXT;
    }
    scanExponent();
    return end == limit || scanUnit(limit) ? Kind.NUMBER : Kind.TEXT;
  }

  boolean fits(DecimalMark mark) {
    return mark == DecimalMark.POINT ? fitsPoint : fitsComma;
  }

  /** Whether the number has two readings, as 1,234 does. */
  boolean isAmbiguous() {
    return hasMarks && fitsPoint && fitsComma;
  }

  boolean hasExponent() {
    return end > mantissaEnd;
  }

  String unit() {
    return unit;
  }

  double infinity() {
    return negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
  }

  double value(DecimalMark mark) {
    return JavaDoubleParser.parseDouble(digits, 0, normalise(mark));
  }

  BigDecimal exactValue(DecimalMark mark) {
    return new BigDecimal(digits, 0, normalise(mark));
  }

  private int normalise(DecimalMark mark) {
    char decimal = mark == DecimalMark.POINT ? '.' : ',';
    int length = 0;
    if (negative) {
      digits[length++] = '-';
    }
    for (int i = from; i < end; i++) {
      char c = text.charAt(i);
      if (c == decimal) {
        digits[length++] = '.';
      } else if (isDigit(c) || i >= mantissaEnd) {
        digits[length++] = c;
      }
    }
    return length;
  }

  private int skipSign(int i) {
    if (!negative && (at(i) == '-' || at(i) == '−' || at(i) == '–')) {
      negative = true;
      return i + 1;
    }
    return at(i) == '+' ? i + 1 : i;
  }

  private boolean scanMantissa() {
    boolean hasDigits = false;
    boolean plain = true;
    hasMarks = false;
    int i = from;
    for (; ; i++) {
      char c = at(i);
      if (isDigit(c)) {
        hasDigits = true;
      } else if (c == '.' || c == ',') {
        hasMarks = true;
        plain = false;
      } else if ((c == '\'' || c == '’' || CsvRows.isSpace(c)) && isDigit(at(i + 1))) {
        plain = false;
      } else {
        break;
      }
    }
    mantissaEnd = i;
    fitsPoint = hasDigits && (plain || isWellGrouped('.'));
    fitsComma = hasDigits && (plain || isWellGrouped(','));
    return fitsPoint || fitsComma;
  }

  /** Whether all other marks are one kind of thousands separator, each in its right place. */
  private boolean isWellGrouped(char decimal) {
    char separator = 0;
    int run = 0;
    int i = from;
    for (; i < mantissaEnd && at(i) != decimal; i++) {
      if (isDigit(at(i))) {
        run++;
        continue;
      }
      boolean inPlace =
          separator == 0 ? run >= 1 && run <= 3 && at(from) != '0' : run == 3 && at(i) == separator;
      if (!inPlace) {
        return false;
      }
      separator = at(i);
      run = 0;
    }
    for (i++; i < mantissaEnd; i++) {
      if (!isDigit(at(i))) {
        return false;
      }
    }
    return separator == 0 || run == 3;
  }

  private void scanExponent() {
    end = mantissaEnd;
    if (at(end) == 'e' || at(end) == 'E') {
      int first = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
      for (int i = first; i < first + 3 && isDigit(at(i)); i++) {
        end = i + 1;
      }
    }
    if (hasExponent() && isAmbiguous()) {
      // Nobody groups thousands before an exponent.
      fitsPoint = text.indexOf('.') >= 0;
      fitsComma = !fitsPoint;
    }
  }

  private boolean scanUnit(int limit) {
    boolean spaced = CsvRows.isSpace(at(end));
    String suffix = text.substring(Math.min(spaced ? end + 1 : end, limit), limit);
    unit = unit.isEmpty() ? suffix : unit + suffix;
    if (!spaced) {
      return ATTACHED_UNITS.contains(suffix.toLowerCase(Locale.ROOT));
    }
    for (int i = 0; i < suffix.length(); i++) {
      if (isDigit(suffix.charAt(i)) || CsvRows.isSpace(suffix.charAt(i))) {
        return false;
      }
    }
    return suffix.length() <= MAX_UNIT_LENGTH;
  }

  private char at(int i) {
    return i >= 0 && i < text.length() ? text.charAt(i) : 0;
  }
}
