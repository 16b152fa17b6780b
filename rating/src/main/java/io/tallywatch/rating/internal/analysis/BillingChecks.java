package io.tallywatch.rating.internal.analysis;

import static java.util.Objects.requireNonNull;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Doubt;
import io.tallywatch.rating.ledger.Total;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Flag}s of one scope. */
final class BillingChecks {
  /** How far back a type must have been steady, and how long its silence is flagged. */
  private static final Duration MEMORY = Duration.ofDays(7);

  private static final double STEADY = 0.9;

  private final Timeline timeline;
  private final Period range;
  private final List<Flag> flags = new ArrayList<>();
  private final Map<List<Object>, Integer> latest = new HashMap<>();

  private BillingChecks(Timeline timeline, Period range) {
    this.timeline = timeline;
    this.range = range;
  }

  /** The timeline should begin twice {@link #MEMORY} before the range. */
  static List<Flag> of(Books books, Timeline timeline, Period range) {
    BillingChecks checks = new BillingChecks(timeline, range);
    checks.periods();
    timeline.totals.forEach(checks::unpriced);
    timeline.totals.forEach(checks::silences);
    books.ledger().doubts(timeline.scope, range).forEach(checks::doubt);
    return checks.flags;
  }

  private void periods() {
    for (int place = 0; place < timeline.periods.size(); place++) {
      Period period = timeline.period(place);
      if (place > 0 && timeline.period(place - 1).end().isBefore(period.begin())) {
        Period hole =
            new Period(/* begin= */ timeline.period(place - 1).end(), /* end= */ period.begin());
        add(
            "",
            Flag.Kind.NOT_RATED,
            hole,
            "no period covers this time; rate it with 'tallywatch rate'",
            null);
      }
      if (timeline.periods.get(place).discarded() > 0) {
        add("", Flag.Kind.GAP, period, "values that are no finite number were left out", null);
      }
    }
  }

  private void unpriced(String type, @Nullable Total[] totals) {
    for (int place = 0; place < totals.length; place++) {
      Total total = totals[place];
      if (total != null && total.unpriced() > 0) {
        String detail =
            "no rule prices %d of %d resources".formatted(total.unpriced(), total.points());
        add(type, Flag.Kind.UNPRICED, timeline.period(place), detail, null);
      }
    }
  }

  private void silences(String type, @Nullable Total[] totals) {
    IntPredicate used = place -> totals[place] != null && totals[place].qty().signum() != 0;
    for (int first = 1; first < totals.length; first++) {
      if (used.test(first) || !used.test(first - 1)) {
        continue;
      }
      Instant begin = timeline.period(first).begin();
      int[] before =
          IntStream.iterate(
                  first - 1,
                  at -> at >= 0 && timeline.period(at).end().isAfter(begin.minus(MEMORY)),
                  at -> at - 1)
              .toArray();
      boolean known =
          Duration.between(timeline.period(before[before.length - 1]).begin(), begin).toDays() >= 1;
      if (!known || IntStream.of(before).filter(used).count() < STEADY * before.length) {
        continue;
      }
      double usual =
          IntStream.of(before)
              .filter(used)
              .mapToDouble(at -> requireNonNull(totals[at]).price().doubleValue())
              .average()
              .orElse(0);
      int end =
          IntStream.range(first, totals.length).filter(used).findFirst().orElse(totals.length);
      boolean back = end < totals.length;
      for (int at = first;
          at < end && timeline.period(at).begin().isBefore(begin.plus(MEMORY));
          at++) {
        add(
            type,
            back ? Flag.Kind.GAP : Flag.Kind.QUIET,
            timeline.period(at),
            back
                ? "steady usage stopped, and came back"
                : "steady usage has stopped; check its exporter",
            Estimates.round(usual));
      }
    }
  }

  private void doubt(Doubt doubt) {
    boolean gap = doubt.kind() == Doubt.Kind.GAP;
    String detail =
        "%s in %d series, such as %s"
            .formatted(
                gap ? "samples are missing" : "a counter was reset",
                doubt.series(),
                doubt.example());
    add(doubt.type(), gap ? Flag.Kind.GAP : Flag.Kind.RESET, doubt.period(), detail, null);
  }

  /** Lengthens the flag that ends where the period begins, which keeps its first detail. */
  private void add(
      String type, Flag.Kind kind, Period period, String detail, @Nullable BigDecimal missing) {
    if (!period.end().isAfter(range.begin())) {
      return;
    }
    List<Object> key = List.of(type, kind, missing == null);
    Integer place = latest.get(key);
    Flag old = place == null ? null : flags.get(place);
    if (place == null || old == null || !old.end().equals(period.begin())) {
      latest.put(key, flags.size());
      int periods = kind == Flag.Kind.NOT_RATED ? 0 : 1;
      flags.add(
          new Flag(
              timeline.scope, type, kind, period.begin(), period.end(), periods, detail, missing));
    } else {
      BigDecimal sum = missing == null ? null : missing.add(requireNonNull(old.missing()));
      flags.set(
          place,
          new Flag(
              old.scope(),
              type,
              kind,
              old.begin(),
              period.end(),
              old.periods() + 1,
              old.detail(),
              sum));
    }
  }
}
