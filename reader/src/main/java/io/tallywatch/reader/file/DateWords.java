package io.tallywatch.reader.file;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The English and German words that occur in dates, in lower case. */
final class DateWords {
  static final Map<String, Integer> MONTHS =
      numbered(
          List.of(
              "jan january januar jän jänner",
              "feb february februar",
              "mar march mär märz mrz",
              "apr april",
              "may mai",
              "jun june juni",
              "jul july juli",
              "aug august",
              "sep sept september",
              "oct october okt oktober",
              "nov november",
              "dec december dez dezember"));

  /** Hours east of UTC. Names with several meanings, such as CST and IST, are left out. */
  static final Map<String, Integer> ZONE_HOURS =
      Map.ofEntries(
          Map.entry("z", 0),
          Map.entry("utc", 0),
          Map.entry("gmt", 0),
          Map.entry("cet", 1),
          Map.entry("mez", 1),
          Map.entry("cest", 2),
          Map.entry("mesz", 2),
          Map.entry("edt", -4),
          Map.entry("est", -5),
          Map.entry("pdt", -7),
          Map.entry("pst", -8));

  /** Words that say nothing that the rest of the date does not. */
  static final Set<String> FILLERS =
      Set.of(
          ("t at um uhr st nd rd th mon tue wed thu fri sat sun monday tuesday wednesday thursday"
                  + " friday saturday sunday mo di mi do fr sa so montag dienstag mittwoch"
                  + " donnerstag freitag samstag sonntag")
              .split(" ", -1));

  private DateWords() {}

  private static Map<String, Integer> numbered(List<String> spellings) {
    Map<String, Integer> numbers = new HashMap<>();
    for (int i = 0; i < spellings.size(); i++) {
      for (String word : spellings.get(i).split(" ", -1)) {
        numbers.put(word, i + 1);
      }
    }
    return Map.copyOf(numbers);
  }
}
