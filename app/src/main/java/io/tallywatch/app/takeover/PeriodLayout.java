package io.tallywatch.app.takeover;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.ledger.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lays one scope's entries out as periods that never overlap. CloudKitty keeps no trace of a period
 * with no usage, so the time between two entries counts as rated and empty.
 */
final class PeriodLayout {
  private static final Duration LONGEST_FORMER_PERIOD = Duration.ofDays(1);

  private final String scope;
  private final Duration length;
  private final Instant limit;
  private final List<RatedPeriod> periods = new ArrayList<>();
  private @Nullable Instant covered;

  /** No period begins before {@code covered}, or ends after {@code limit}. */
  PeriodLayout(String scope, Duration length, @Nullable Instant covered, Instant limit) {
    this.scope = scope;
    this.length = length;
    this.covered = covered;
    this.limit = limit;
  }

  /** Covers the time until {@code until}, and returns the entries that fit no period. */
  List<Entry> place(List<Entry> entries, Instant until) {
    Map<Period, List<Entry>> frames =
        new TreeMap<>(Comparator.comparing(Period::begin).thenComparing(Period::end));
    entries.forEach(
        entry -> frames.computeIfAbsent(entry.period(), absent -> new ArrayList<>()).add(entry));
    List<Entry> loose = new ArrayList<>();
    frames.forEach(
        (period, ofPeriod) -> {
          if (fits(period) && (isUsual(period) || isFormer(period, frames.keySet()))) {
            fill(period.begin(), period.begin());
            add(period, ofPeriod);
          } else {
            loose.addAll(ofPeriod);
          }
        });
    fill(until, limit);
    return loose;
  }

  List<RatedPeriod> periods() {
    return periods;
  }

  @Nullable Instant covered() {
    return covered;
  }

  private boolean fits(Period period) {
    return !period.end().isAfter(limit) && (covered == null || !period.begin().isBefore(covered));
  }

  private boolean isUsual(Period period) {
    return period.length().equals(length);
  }

  /** Whether it was rated when periods had another length, rather than posted by someone. */
  private boolean isFormer(Period period, Set<Period> all) {
    return period.length().compareTo(LONGEST_FORMER_PERIOD) <= 0
        && all.stream()
            .noneMatch(
                other ->
                    isUsual(other)
                        && other.begin().isBefore(period.end())
                        && period.begin().isBefore(other.end()));
  }

  private void fill(Instant until, Instant latestEnd) {
    while (covered != null && covered.isBefore(until)) {
      add(
          new Period(covered, Collections.min(List.of(covered.plus(length), latestEnd))),
          List.of());
    }
  }

  private void add(Period period, List<Entry> entries) {
    periods.add(new RatedPeriod(scope, period, null, entries, 0));
    covered = period.end();
  }
}
