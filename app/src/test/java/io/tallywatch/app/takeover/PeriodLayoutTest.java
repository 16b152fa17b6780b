package io.tallywatch.app.takeover;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.ledger.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PeriodLayoutTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private static Instant at(int minute) {
    return Instant.EPOCH.plusSeconds(60L * minute);
  }

  private static Entry entry(int begin, int minutes) {
    return new Entry(
        "a",
        new Period(at(begin), at(begin + minutes)),
        "cpu",
        "h",
        "",
        Entry.Origin.IMPORTED,
        null,
        null,
        List.of());
  }

  @Test
  void aPostedFrameNeverTakesARatedPeriodsPlace() {
    PeriodLayout layout = new PeriodLayout("a", HOUR, null, at(240));

    List<Entry> loose =
        layout.place(
            List.of(entry(0, 30), entry(0, 60), entry(60, 3_000), entry(120, 30)), at(240));

    assertThat(loose).containsExactly(entry(0, 30), entry(60, 3_000));
    assertThat(layout.periods())
        .extracting(one -> one.period().end())
        .containsExactly(at(60), at(120), at(150), at(210), at(240));
  }

  @Test
  void howeverTimeIsCutEachEntryIsPlacedOnceAndThePeriodsTouch() {
    for (int seed = 0; seed < 300; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<Entry> all =
          IntStream.range(0, 12)
              .mapToObj(
                  i ->
                      random.nextInt(4) > 0
                          ? entry(60 * random.nextInt(20), 60)
                          : entry(random.nextInt(1_200), random.nextInt(1, 200)))
              .toList();
      List<Entry> placed = new ArrayList<>();
      Instant covered = null;
      for (int from = 0, to; from < 1_200; from = to) {
        to = Math.min(1_200, from + random.nextInt(1, 400));
        Period window = new Period(at(from), at(to));
        PeriodLayout layout = new PeriodLayout("a", HOUR, covered, at(1_200));
        placed.addAll(
            layout.place(
                all.stream()
                    .filter(
                        one ->
                            !one.period().begin().isBefore(window.begin())
                                && one.period().begin().isBefore(window.end()))
                    .toList(),
                window.end()));
        for (RatedPeriod period : layout.periods()) {
          assertThat(period.period().begin())
              .isEqualTo(requireNonNullElse(covered, period.period().begin()));
          covered = period.period().end();
          placed.addAll(period.entries());
        }
      }
      assertThat(covered).isEqualTo(at(1_200));
      assertThat(placed).containsExactlyInAnyOrderElementsOf(all);
    }
  }
}
