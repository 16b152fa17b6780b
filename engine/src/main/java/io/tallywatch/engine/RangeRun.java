package io.tallywatch.engine;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.ScopeFetcher;
import io.tallywatch.rating.internal.store.Closing;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.ledger.StoredPeriod;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rates one range, once, on the calling thread. */
final class RangeRun {
  enum Mode {
    FILL,
    PREVIEW,
    REDO
  }

  private static final long MAX_PERIODS = 200_000;
  private static final int MAX_FAILURES = 20;
  private static final int ATTEMPTS = 4;
  private static final long FIRST_PAUSE_MILLIS = 250;

  /** No further attempt begins after this, so a datasource that stalls is waited for only once. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final TallyPlan plan;
  private final Rater rater;
  private final Mode mode;
  private final Period range;
  private final Findings findings = new Findings();
  private final Differences differences;
  private final Drift drift;
  private final Set<String> inactive;
  private final Set<String> passedOver = new HashSet<>();
  private final Set<String> added = new HashSet<>();
  private final List<String> failures = new ArrayList<>();
  private long unlistedFailures;
  private long alreadyStored;

  /** The scopes that failed last time. They get one attempt, or each period would wait for them. */
  private Set<String> failing = Set.of();

  /** How many collections in a row failed as a whole. */
  private int outages;

  RangeRun(TallyPlan plan, Rater rater, Mode mode, Instant from, Instant to) {
    this.plan = plan;
    this.rater = rater;
    this.mode = mode;
    this.range = new Period(from, to);
    if (!from.equals(from.truncatedTo(ChronoUnit.SECONDS))) {
      throw new TallywatchException(
          ErrorKind.BAD_INPUT, "a range must begin on a whole second, got " + from);
    }
    this.differences = new Differences(plan.ledger());
    this.drift = new Drift(plan, rater.rules());
    this.inactive = plan.inactive();
  }

  Redo run(DoubleConsumer progress) {
    long whole = range.length().dividedBy(plan.period());
    long over = Duration.between(range.begin(), plan.settled()).dividedBy(plan.period());
    long count = Math.max(0, Math.min(whole, over));
    if (count > MAX_PERIODS) {
      throw new TallywatchException(
          ErrorKind.BAD_INPUT,
          "%s holds %d periods, over the limit of %d; rate it in parts"
              .formatted(range, count, MAX_PERIODS));
    }
    if (count < whole) {
      findings.note(
          "left out %s from %s on: a period is rated %d seconds after its end at the earliest"
              .formatted(
                  Findings.counted(whole - count, "period"),
                  edge(count),
                  TallyPlan.SETTLING.toSeconds()));
    }
    if (edge(whole).isBefore(range.end())) {
      findings.note(
          "left out %s, which is less than a period"
              .formatted(new Period(edge(whole), range.end())));
    }
    Set<String> listed = count == 0 ? Set.of() : list(new Period(range.begin(), edge(count)));
    for (long i = 0; i < count && !givenUp(); i++) {
      rateWindow(new Period(edge(i), edge(i + 1)), listed);
      progress.accept((i + 1.0) / count);
      if (givenUp() && i + 1 < count) {
        failures.add(
            "gave up, leaving %s as it was".formatted(new Period(edge(i + 1), edge(count))));
      }
    }
    if (mode != Mode.FILL && edge(count).isBefore(range.end()) && !givenUp()) {
      // Periods of another grid may begin in the rest.
      rateWindow(new Period(edge(count), range.end()), Set.of());
    }
    boolean nothing = failures.isEmpty() && findings.periods() + alreadyStored == 0;
    if (plan.fetcher() == null && count > 0 && nothing) {
      findings.note("the meters found no usage with the label " + plan.scopeKey());
    }
    return new Redo(differences.changes(), result(whole - count));
  }

  private Instant edge(long index) {
    return range.begin().plus(plan.period().multipliedBy(index));
  }

  private boolean givenUp() {
    return outages >= 2 || Thread.currentThread().isInterrupted();
  }

  /** The fetcher's scopes, or null if there is no fetcher. */
  private @Nullable Set<String> list(Period unrated) {
    ScopeFetcher fetcher = plan.fetcher();
    if (fetcher == null) {
      return null;
    }
    long began = System.nanoTime();
    for (int attempt = 1; ; attempt++) {
      try {
        Set<String> listed = fetcher.scopes(unrated);
        if (listed.isEmpty()) {
          findings.note("the %s fetcher lists no scope to rate".formatted(fetcher.name()));
        }
        return listed;
      } catch (TallywatchException e) {
        rater.counts().failures.incrementAndGet();
        if (!e.kind().isTransient() || !pause(attempt, began)) {
          fail("cannot list the scopes: " + e.getMessage());
          outages = Integer.MAX_VALUE;
          return Set.of();
        }
      }
    }
  }

  private void rateWindow(Period window, @Nullable Set<String> listed) {
    Map<String, List<StoredPeriod>> stored = plan.stored(window, null);
    Map<Period, Set<String>> work =
        new TreeMap<>(Comparator.comparing(Period::begin).thenComparing(Period::end));
    BiConsumer<Period, String> want =
        (period, scope) -> {
          if (isActive(scope)) {
            work.computeIfAbsent(period, key -> new TreeSet<>()).add(scope);
          }
        };
    for (List<StoredPeriod> ofScope : stored.values()) {
      for (StoredPeriod one : ofScope) {
        if (one.period().begin().isBefore(window.begin())) {
          continue;
        }
        if (mode == Mode.FILL || !isActive(one.scope())) {
          alreadyStored++;
          drift.check(one);
        } else if (!one.period().end().isAfter(plan.settled())) {
          want.accept(one.period(), one.scope());
        }
      }
    }
    for (String scope : listed == null ? stored.keySet() : listed) {
      for (Period gap : TallyPlan.gaps(window, stored.getOrDefault(scope, List.of()))) {
        want.accept(gap, scope);
        if (!gap.equals(window)) {
          findings.note("some periods are cut short by stored ones that lie on another grid");
        }
      }
    }
    if (listed == null) {
      Set<String> scopes = Objects.requireNonNullElse(work.remove(window), Set.of());
      rate(window, scopes, scope -> !stored.containsKey(scope) && isActive(scope));
    }
    work.forEach((period, scopes) -> rate(period, scopes, null));
  }

  private boolean isActive(String scope) {
    if (inactive.contains(scope)) {
      passedOver.add(scope);
    }
    return !inactive.contains(scope);
  }

  /**
   * Rates one period, and tries again for the scopes that a passing failure kept from it.
   *
   * @param others which further scopes to rate if the data names them, or null for none
   */
  private void rate(Period period, Set<String> scopes, @Nullable Predicate<String> others) {
    long began = System.nanoTime();
    Set<String> wanted = new TreeSet<>(scopes);
    Map<String, TallywatchException> failed = new TreeMap<>();
    for (int attempt = 1; !givenUp(); attempt++) {
      Predicate<String> joins = others;
      AtomicReference<Rater.@Nullable Usage> collected = new AtomicReference<>();
      try {
        rater.attempt(
            period,
            joins == null ? wanted : null,
            findings,
            usage -> {
              collected.set(usage);
              if (joins != null) {
                usage.named().stream().filter(joins).forEach(wanted::add);
              }
              store(usage, wanted);
            });
      } catch (TallywatchException e) {
        if (collected.get() != null) {
          throw e; // The ledger failed, not a query.
        }
        if (outages == 0 && e.kind().isTransient() && pause(attempt, began)) {
          continue;
        }
        if (!failed.isEmpty()) {
          break; // Only the scopes that had failed were asked about.
        }
        outages++;
        fail("cannot rate %s: %s".formatted(period, e.getMessage()));
        return;
      }
      outages = 0;
      others = null;
      failed = new TreeMap<>(Objects.requireNonNull(collected.get()).failures());
      failed.keySet().retainAll(wanted);
      wanted.retainAll(failed.keySet());
      boolean hopeful =
          failed.entrySet().stream()
              .anyMatch(
                  one -> one.getValue().kind().isTransient() && !failing.contains(one.getKey()));
      if (!hopeful || !pause(attempt, began)) {
        break;
      }
    }
    failing = failed.keySet();
    if (!failed.isEmpty()) {
      fail(
          "cannot rate %s from %s: %s"
              .formatted(
                  Findings.scopes(failing),
                  period,
                  failed.values().iterator().next().getMessage()));
    }
  }

  private void store(Rater.Usage usage, Set<String> scopes) {
    LedgerStore ledger = plan.ledger();
    if (mode == Mode.PREVIEW) {
      usage.preview(scopes, batch -> differences.track(batch, UnaryOperator.identity()));
      return;
    }
    usage.failures().putAll(plan.addScopes(scopes.stream().filter(added::add).toList(), null));
    usage.store(
        scopes,
        mode == Mode.REDO,
        batch -> {
          List<RatedPeriod> stored =
              mode == Mode.FILL
                  ? ledger.fill(batch)
                  : differences.track(batch, periods -> ledger.replace(periods, "redo"));
          alreadyStored += batch.size() - stored.size();
          return stored;
        });
  }

  /** Waits before the next attempt, or returns false if there is to be none. */
  private static boolean pause(int attempt, long began) {
    if (attempt >= ATTEMPTS || System.nanoTime() - began > PATIENCE.toNanos()) {
      return false;
    }
    try {
      Thread.sleep(FIRST_PAUSE_MILLIS << (attempt - 1));
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void fail(String failure) {
    if (failures.size() < MAX_FAILURES) {
      failures.add(failure);
    } else {
      unlistedFailures++;
    }
  }

  private TallyResult result(long notEnded) {
    if (Thread.currentThread().isInterrupted()) {
      failures.add("rating was interrupted");
    }
    if (unlistedFailures > 0) {
      failures.add("and " + Findings.counted(unlistedFailures, "more failure"));
    }
    for (Closing closing :
        findings.periods() == 0 ? List.<Closing>of() : plan.ledger().closings().all()) {
      if (closing.range().begin().isBefore(range.end())
          && range.begin().isBefore(closing.range().end())) {
        findings.note(
            "%s is closed, so what differs in it is billed as an adjustment in the open month"
                .formatted(closing.month()));
      }
    }
    if (!passedOver.isEmpty()) {
      findings.note("left inactive %s alone".formatted(Findings.scopes(passedOver)));
    }
    if (differences.emptied() > 0) {
      findings.note(
          "the datasource has no usage for %s that had some; has its data expired?"
              .formatted(Findings.counted(differences.emptied(), "stored period")));
    }
    List<String> warnings = new ArrayList<>(drift.warnings());
    warnings.addAll(findings.warnings().values());
    return new TallyResult(
        findings.periods(),
        alreadyStored,
        findings.empty(),
        notEnded,
        findings.points(),
        warnings,
        failures);
  }
}
