package io.tallywatch.models.envelope;

import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.calendar.Holidays;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.MonthDay;
import java.util.Arrays;
import java.util.List;

/**
 * The {@code holidays} key: which learned effects apply on a date.
 *
 * @param names the countries' holidays, whose effects come before those of the events
 * @param events each as MM-DD or YYYY-MM-DD
 * @param grouped whether all share one effect
 */
record HolidayEffects(
    List<Holidays> countries, List<String> names, List<String> events, boolean grouped) {
  /** A series' state grows with the square of this. */
  private static final int MAX_SEPARATE = 200;

  static HolidayEffects read(Parameters parameters) {
    List<Holidays> countries = parameters.list("countries", Holidays::of).orElse(List.of());
    List<String> names =
        countries.stream().flatMap(each -> each.names().stream()).distinct().sorted().toList();
    List<String> events =
        parameters.list("special_events", HolidayEffects::event).orElse(List.of()).stream()
            .distinct()
            .toList();
    var effects = new HolidayEffects(countries, names, events, parameters.flag("group", false));
    if (effects.size() > MAX_SEPARATE) {
      throw parameters.error(
          "group",
          "must be true for more than %d holidays and events, and there are %d"
              .formatted(MAX_SEPARATE, effects.size()));
    }
    return effects;
  }

  int size() {
    int separate = names.size() + events.size();
    return grouped ? Math.min(1, separate) : separate;
  }

  /** Sets each effect's place in {@code active} to 1 if it applies, else 0. */
  void mark(LocalDate date, double[] active) {
    Arrays.fill(active, 0);
    for (Holidays country : countries) {
      for (String name : country.on(date)) {
        active[grouped ? 0 : names.indexOf(name)] = 1;
      }
    }
    for (int i = 0; i < events.size(); i++) {
      if (date.toString().endsWith(events.get(i))) {
        active[grouped ? 0 : names.size() + i] = 1;
      }
    }
  }

  private static String event(String text) {
    try {
      return text.length() == "MM-DD".length()
          ? MonthDay.parse("--" + text).toString().substring(2)
          : LocalDate.parse(text).toString();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "must be dates such as 12-24 (yearly) or 2025-11-28 (once), got '%s'".formatted(text), e);
    }
  }
}
