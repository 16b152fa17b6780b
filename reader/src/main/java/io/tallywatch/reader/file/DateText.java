package io.tallywatch.reader.file;

import static io.tallywatch.reader.file.NumberText.isDigit;

import io.tallywatch.reader.file.FileOptions.DateOrder;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Locale;

/**
 * Takes a cell apart as a date with an optional time of day and offset, in one scan, without yet
 * deciding whether the day or the month comes first.
 */
final class DateText {
  private static final int MAX_LENGTH = 100;
  private static final int TWO_DIGIT_PIVOT = 70;

  private final int[] parts = new int[3];
  private final int[] partDigits = new int[3];
  private String text = "";
  private int position;
  private int partCount;
  private int namedMonthPart;
  private char separator;
  private boolean hasClock;
  private boolean hasOffset;
  private int hour;
  private int millisOfHour;
  private int offsetSeconds;
  private int year;
  private int first;
  private int second;
  private boolean orderIsOpen;

  /** Whether the cell is a date in some order. The other methods then speak of this cell. */
  boolean scan(String cell) {
    text = cell;
    position = 0;
    partCount = 0;
    namedMonthPart = -1;
    separator = 0;
    hasClock = false;
    hasOffset = false;
    hour = 0;
    millisOfHour = 0;
    offsetSeconds = 0;
    boolean valid = cell.length() <= MAX_LENGTH;
    while (valid && position < cell.length()) {
      valid = scanToken();
    }
    return valid
        && partCount == 3
        && arrangeParts()
        && (fits(DateOrder.DAY_FIRST) || fits(DateOrder.MONTH_FIRST));
  }

  /** Whether the cell is a time of day alone. */
  boolean scanClockOnly(String cell) {
    return scan("2000-01-01 " + cell) && hasClock;
  }

  boolean fits(DateOrder order) {
    int month = month(order);
    int day = first + second - month;
    return month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of(month).length(Year.isLeap(year));
  }

  /** Whether the date has two readings, as 01/02/2024 does. */
  boolean isAmbiguous() {
    return orderIsOpen && first != second && first <= 12 && second <= 12;
  }

  /** Whether it is written as 2.1.2024, which is day first wherever it is the custom. */
  boolean isDotted() {
    return orderIsOpen && separator == '.';
  }

  /** Whether it is written as 24-01-02, where the year could as well come first. */
  boolean hasUnclearYear() {
    return orderIsOpen && separator == '-' && partDigits[2] == 2;
  }

  boolean hasClock() {
    return hasClock;
  }

  boolean hasOffset() {
    return hasOffset;
  }

  /** Unix milliseconds; with no offset, as if the time were in UTC. */
  long millis(DateOrder order) {
    int month = month(order);
    long day = LocalDate.of(year, month, first + second - month).toEpochDay();
    return ((day * 24 + hour) * 3600 - offsetSeconds) * 1000 + millisOfHour;
  }

  private int month(DateOrder order) {
    return orderIsOpen && order == DateOrder.DAY_FIRST ? second : first;
  }

  private boolean scanToken() {
    char c = at(position);
    if (isDigit(c)) {
      return scanNumber();
    }
    if (Character.isLetter(c)) {
      return scanWord();
    }
    position++;
    if (hasClock && partCount == 3 && (c == '+' || c == '-') && isDigit(at(position))) {
      return scanOffset(c == '-' ? -1 : 1);
    }
    if (hasOffset && (c == '[' || c == '(')) {
      // The zone's name adds nothing to its offset.
      position = text.length();
      return text.endsWith(c == '[' ? "]" : ")");
    }
    if (partCount == 1 && separator == 0) {
      separator = c;
    }
    return c == '-'
        || c == '/'
        || c == '.'
        || c == ','
        || c == '_'
        || c == '@'
        || CsvRows.isSpace(c);
  }

  private boolean scanNumber() {
    int start = position;
    int length = skipDigits();
    if (partCount == 0 && (length == 8 || length == 12 || length == 14)) {
      return addPart(number(start, 4), 4)
          && (parts[0] >= 1900 && parts[0] < 2100)
          && addPart(number(start + 4, 2), 2)
          && addPart(number(start + 6, 2), 2)
          && (length == 8 || setCompactClock(start + 8, length - 8));
    }
    if (partCount == 3 && !hasClock && at(start - 1) == 'T' && (length == 4 || length == 6)) {
      return setCompactClock(start, length);
    }
    if (length <= 2 && at(position) == ':' && !hasClock) {
      return scanClock(number(start, length));
    }
    if (length == 4 && at(position) == ':') {
      position++;
    }
    return length <= 4 && length != 3 && addPart(number(start, length), length);
  }

  private boolean scanClock(int hours) {
    int minutes = clockField();
    int seconds = at(position) == ':' ? clockField() : 0;
    int millis = 0;
    if ((at(position) == '.' || at(position) == ',') && isDigit(at(position + 1))) {
      int start = ++position;
      int length = Math.min(skipDigits(), 4);
      int tenthsOfMillis = number(start, length);
      for (int i = length; i < 4; i++) {
        tenthsOfMillis *= 10;
      }
      millis = (tenthsOfMillis + 5) / 10;
    }
    return setClock(hours, minutes, seconds, millis);
  }

  private int clockField() {
    int start = ++position;
    return skipDigits() == 2 ? number(start, 2) : -1;
  }

  private boolean setCompactClock(int start, int length) {
    return setClock(number(start, 2), number(start + 2, 2), number(start + 4, length - 4), 0);
  }

  private boolean setClock(int hours, int minutes, int seconds, int millis) {
    hasClock = true;
    hour = hours;
    millisOfHour = (minutes * 60 + seconds) * 1000 + millis;
    boolean inDay = hours < 24 || (hours == 24 && millisOfHour == 0);
    return inDay && minutes >= 0 && minutes < 60 && seconds >= 0 && seconds <= 60;
  }

  private boolean scanOffset(int sign) {
    int start = position;
    int length = skipDigits();
    if (length == 3 || length > 4 || offsetSeconds != 0) {
      return false;
    }
    int hours = number(start, Math.min(length, 2));
    int minutes = length == 4 ? number(start + 2, 2) : at(position) == ':' ? clockField() : 0;
    hasOffset = true;
    offsetSeconds = sign * (hours * 3600 + minutes * 60);
    return hours <= 18 && minutes >= 0 && minutes < 60;
  }

  private boolean scanWord() {
    int start = position;
    while (Character.isLetter(at(position))) {
      position++;
    }
    if (position == start + 1 && at(start) == 'T') {
      return true;
    }
    String word = text.substring(start, position).toLowerCase(Locale.ROOT);
    if (word.equals("am") || word.equals("pm")) {
      boolean valid = hasClock && hour <= 12;
      hour = hour % 12 + (word.equals("pm") ? 12 : 0);
      return valid;
    }
    Integer zoneHours = DateWords.ZONE_HOURS.get(word);
    if (zoneHours != null) {
      offsetSeconds = hasOffset ? offsetSeconds : zoneHours * 3600;
      hasOffset = true;
      return true;
    }
    Integer month = DateWords.MONTHS.get(word);
    if (month != null && namedMonthPart < 0) {
      namedMonthPart = partCount;
      return addPart(month, 0);
    }
    // Go prints an offset and then the zone's name.
    return DateWords.FILLERS.contains(word) || (hasOffset && isDigit(at(start - 2)));
  }

  private boolean addPart(int value, int digits) {
    if (partCount == 3) {
      return false;
    }
    parts[partCount] = value;
    partDigits[partCount++] = digits;
    return true;
  }

  /** Sets the year, and the other two parts with the month first wherever it is known. */
  private boolean arrangeParts() {
    boolean yearFirst = partDigits[0] == 4;
    int yearPart = yearFirst ? 0 : 2;
    int firstPart = yearFirst ? 1 : 0;
    boolean swap = namedMonthPart == firstPart + 1;
    first = parts[swap ? firstPart + 1 : firstPart];
    second = parts[swap ? firstPart : firstPart + 1];
    orderIsOpen = !yearFirst && namedMonthPart < 0;
    year = parts[yearPart];
    if (partDigits[yearPart] != 2) {
      return partDigits[yearPart] == 4;
    }
    year += year < TWO_DIGIT_PIVOT ? 2000 : 1900;
    boolean isVersionNumber = isDotted() && !hasClock && partDigits[0] + partDigits[1] < 4;
    return !isVersionNumber;
  }

  private int skipDigits() {
    int start = position;
    while (isDigit(at(position))) {
      position++;
    }
    return position - start;
  }

  private int number(int start, int length) {
    int value = 0;
    for (int i = start; i < start + length; i++) {
      value = value * 10 + text.charAt(i) - '0';
    }
    return value;
  }

  private char at(int i) {
    return i >= 0 && i < text.length() ? text.charAt(i) : 0;
  }
}
