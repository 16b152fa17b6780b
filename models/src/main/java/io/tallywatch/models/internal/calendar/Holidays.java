package io.tallywatch.models.internal.calendar;

import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import de.focus_shift.jollyday.core.ManagerParameters;
import io.tallywatch.models.internal.Spelling;
import java.time.LocalDate;
import java.time.Year;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nationwide holidays of one country. Thread-safe; keep one per model, as it caches each year.
 *
 * <pre>{@code
 * Holidays holidays = parameters.value("country", Holidays::of).orElseThrow();
 * List<String> today = holidays.on(LocalDate.of(2024, 12, 25)); // [christmas]
 * }</pre>
 */
public final class Holidays {
  // Fixed, so that the names, and the stored state that goes by them, never depend on the clock.
  private static final int FIRST_YEAR = 2000;
  private static final int LAST_YEAR = 2060;

  private final HolidayManager rules;
  private final Map<Integer, Map<LocalDate, List<String>>> years = new ConcurrentHashMap<>();
  private final List<String> names;

  private Holidays(String country) {
    rules = HolidayManager.getInstance(ManagerParameters.create(country.toLowerCase(Locale.ROOT)));
    names =
        IntStream.rangeClosed(FIRST_YEAR, LAST_YEAR)
            .mapToObj(this::inYear)
            .flatMap(year -> year.map(Holidays::name))
            .distinct()
            .sorted()
            .toList();
  }

  /**
   * Takes an ISO 3166 code of two or three letters, or an English name; case and spaces are free.
   *
   * @throws IllegalArgumentException if there is no such calendar; it says what the value "must be"
   */
  public static Holidays of(String country) {
    Set<String> supported = HolidayManager.getSupportedCalendarCodes();
    Map<String, String> codes = new TreeMap<>(Map.of("UK", "GB"));
    for (String code : Locale.getISOCountries()) {
      if (supported.contains(code.toLowerCase(Locale.ROOT)) || supported.contains(code)) {
        Locale locale = new Locale.Builder().setRegion(code).build();
        codes.put(code, code);
        codes.put(locale.getISO3Country(), code);
        codes.put(locale.getDisplayCountry(Locale.ENGLISH), code);
      }
    }
    for (Map.Entry<String, String> entry : codes.entrySet()) {
      if (plain(entry.getKey()).equals(plain(country))) {
        return new Holidays(entry.getValue());
      }
    }
    List<String> known = codes.keySet().stream().map(Holidays::plain).toList();
    throw new IllegalArgumentException(
        "must be the ISO code or English name of a country whose holidays are known, got '%s'%s"
            .formatted(country, Spelling.hint(plain(country), known)));
  }

  /** Every name that {@link #on} can give, sorted; each has only a-z, 0-9 and underscores. */
  public List<String> names() {
    return names;
  }

  /**
   * The holidays on a date, sorted; mostly none. One that is moved off a weekend counts on both
   * days. Dates outside the years 2000 to 2060 have none.
   */
  public List<String> on(LocalDate date) {
    int year = date.getYear();
    return year < FIRST_YEAR || year > LAST_YEAR
        ? List.of()
        : years.computeIfAbsent(year, this::byDate).getOrDefault(date, List.of());
  }

  private Map<LocalDate, List<String>> byDate(int year) {
    Map<LocalDate, SortedSet<String>> found = new HashMap<>();
    // A day off can move across New Year.
    for (int near = Math.max(year - 1, FIRST_YEAR); near <= Math.min(year + 1, LAST_YEAR); near++) {
      for (Holiday holiday : inYear(near).toList()) {
        for (LocalDate date : List.of(holiday.getActualDate(), holiday.getDate())) {
          found.computeIfAbsent(date, unused -> new TreeSet<>()).add(name(holiday));
        }
      }
    }
    Map<LocalDate, List<String>> frozen = new HashMap<>();
    found.forEach((date, onDate) -> frozen.put(date, List.copyOf(onDate)));
    return frozen;
  }

  private synchronized Stream<Holiday> inYear(int year) {
    return rules.getHolidays(Year.of(year)).stream()
        .filter(holiday -> holiday.getType() != HolidayType.OBSERVANCE);
  }

  private static String name(Holiday holiday) {
    String key = holiday.getPropertiesKey().toLowerCase(Locale.ROOT);
    return key.isEmpty() ? "holiday" : key.replaceFirst("^.*\\.", "").replaceAll("[^a-z0-9]+", "_");
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace(" ", "");
  }
}
