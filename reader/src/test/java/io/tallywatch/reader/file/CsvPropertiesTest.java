package io.tallywatch.reader.file;

import static io.tallywatch.reader.file.Fixture.points;
import static io.tallywatch.reader.file.Fixture.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Series;
import io.tallywatch.core.TallywatchException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CsvPropertiesTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final List<String> TIME_PATTERNS =
      List.of(
          "yyyy-MM-dd HH:mm:ss",
          "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
          "M/d/yyyy h:mm a",
          "dd/MM/yy HH:mm",
          "dd.MM.yyyy HH:mm",
          "MMM d, yyyy HH:mm",
          "EEEE, d MMMM yyyy HH:mm Z");

  @Property(seed = "1")
  void anySpellingOfATableAcrossTheEndOfSummerTimeGivesItsPoints(@ForAll long seed) {
    Random random = new Random(seed);
    DateTimeFormatter times =
        DateTimeFormatter.ofPattern(pick(random, TIME_PATTERNS), Locale.US).withZone(BERLIN);
    Locale locale = pick(random, List.of(Locale.US, Locale.GERMANY, Locale.FRANCE));
    String separator = pick(random, List.of(",", ";", "\t", "|"));
    boolean valueFirst = random.nextBoolean();
    int step = pick(random, List.of(300, 1800, 3600));
    List<String> rows = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      Instant time = Instant.parse("2024-10-26T23:00:00Z").plusSeconds((long) i * step);
      double value = random.nextInt(8) == 0 ? Double.NaN : random.nextInt() / 100.0;
      String number = Double.isNaN(value) ? "" : String.format(locale, "%,.2f", value);
      List<String> cells = new ArrayList<>(List.of(times.format(time)));
      cells.add(valueFirst ? 0 : 1, number);
      cells.replaceAll(cell -> cell.contains(separator) ? '"' + cell + '"' : cell);
      rows.add(String.join(separator, cells));
      expected.add(time + "=" + value);
    }
    if (random.nextBoolean()) {
      Collections.reverse(rows);
    }
    rows.add(random.nextInt(rows.size()), pick(random, List.of("", separator, " ")));
    rows.add(0, pick(random, List.of("", "first" + separator + "second")));
    rows.add(0, pick(random, List.of("", "Weekly report", "# exported, then edited")));
    String text = String.join(pick(random, List.of("\n", "\r\n")), rows);

    assertThat(points(read(text, FileOptions.DEFAULT.withZone(BERLIN)))).isEqualTo(expected);
  }

  @Property(tries = 20, seed = "1")
  void shuffledRowsAreSortedStablyAndKeepEveryDigit(@ForAll long seed) {
    record Point(long time, double value) {}
    Random random = new Random(seed);
    List<Point> rows = new ArrayList<>(List.of(new Point(1_700_000_000, 0)));
    for (int i = random.nextInt(10_000); i > 0; i--) {
      double value = Math.scalb(random.nextGaussian(), random.nextInt(600) - 300);
      rows.add(new Point(1_700_000_000L + random.nextInt(500), value));
    }
    StringBuilder text = new StringBuilder("time,value\n");
    rows.forEach(row -> text.append(row.time()).append(',').append(row.value()).append('\n'));

    Series series = read(text.toString()).get(0);

    rows.sort(Comparator.comparingLong(Point::time));
    assertThat(
            IntStream.range(0, series.size())
                .mapToObj(i -> new Point(series.time(i) / 1000, series.value(i)))
                .toList())
        .isEqualTo(rows);
  }

  @Property(tries = 1500, seed = "1")
  void aDamagedFileGivesSeriesOrOneMessage(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text =
        new StringBuilder(
            pick(
                random,
                List.of(
                    "Time,\"up{a=\"\"b\"\"}\"~2024-01-02T13:05:00+01:00,1.5e3~1/14/24 1:05 PM,(2)",
                    "Bericht~Zeit;Ort;Wert~02.01.2024 13:05;a;1.234,5 €~Summe;;1",
                    "1704200700000, \"1\"~1704200760000, 2",
                    "{\"metric\":{\"a\":\"b\"},\"values\":[1,null],\"timestamps\":[1,2]}")));
    String alphabet = "\"~,;.:-+/ 019eT#({}[]$";
    for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
      int at = random.nextInt(text.length());
      char c = alphabet.charAt(random.nextInt(alphabet.length()));
      text.replace(at, at + random.nextInt(4), String.valueOf(c));
    }

    try {
      assertThat(read(text.toString())).isNotEmpty().allMatch(series -> series.size() > 0);
    } catch (TallywatchException e) {
      assertThat(e.kind()).isEqualTo(ErrorKind.BAD_INPUT);
      assertThat(e.getMessage()).contains(".data").doesNotContain("\n", "changed while");
    }
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
