package io.tallywatch.engine;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.internal.store.Task;
import io.tallywatch.rating.ledger.StoredPeriod;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rates periods as they fall due, and works off reprocessing tasks. All progress is read from the
 * ledger before each step and moved by its conditional commits, so any number of loops may run.
 */
final class PeriodLoop implements Runnable {
  private static final String LOGGER = "tallywatch.rating";
  private static final System.Logger LOG = System.getLogger(LOGGER);
  private static final Duration POLL = Duration.ofSeconds(2);
  private static final List<String> FETCHER = List.of("fetcher");

  private final TallyPlan plan;
  private final Rater rater;
  private final ImportHold hold;
  private final TallyMeter counts;
  private final boolean rates;
  private final boolean reprocesses;
  private final Roster roster;
  private final @Nullable LedgerSweep sweep;
  private final Backoffs backoffs;
  private final Complaints complaints;
  private final Semaphore alarm = new Semaphore(0);
  private volatile boolean stopping;

  /** How far the data has been searched for a first scope, where there is no fetcher. */
  private @Nullable Instant searched;

  /** A scope's next period, or a task's. */
  private record Turn(String scope, Instant begin, @Nullable Task task) {}

  PeriodLoop(
      TallyPlan plan,
      Rater rater,
      ImportHold hold,
      boolean rates,
      boolean reprocesses,
      LongSupplier nanos) {
    this.plan = plan;
    this.rater = rater;
    this.hold = hold;
    this.counts = rater.counts();
    this.rates = rates;
    this.reprocesses = reprocesses;
    this.roster = new Roster(plan);
    this.sweep = plan.retention() == null ? null : new LedgerSweep(plan, plan.retention());
    this.backoffs = new Backoffs(nanos);
    this.complaints = new Complaints(LOGGER, "period loop", plan.clock());
  }

  @Override
  public void run() {
    try {
      while (!stopping) {
        alarm.drainPermits();
        if (!step() && !stopping) {
          var unused = alarm.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void wake() {
    alarm.release();
  }

  void stop() {
    stopping = true;
    wake();
  }

  /** Does a little of each kind of work, and returns false if there is none to do for now. */
  boolean step() {
    try {
      if (hold.holds()) {
        counts.ledgerReachable = true;
        counts.due = plan.dueAt(plan.origin());
        complaints.report(Level.WARNING, "import", () -> ImportHold.REASON);
        return false;
      }
      boolean advanced = rates && advance();
      boolean reprocessed = reprocesses && reprocess();
      boolean swept = sweep != null && sweep.step();
      counts.ledgerReachable = true;
      return advanced || reprocessed || swept;
    } catch (RuntimeException | OutOfMemoryError e) {
      counts.ledgerReachable = false;
      counts.failures.incrementAndGet();
      complain("ledger", "paused", e);
      return false;
    }
  }

  private boolean advance() {
    Map<String, Instant> active = roster.active();
    if (roster.isStale(active) && !backoffs.ready(FETCHER).isEmpty()) {
      try {
        refuse(roster.refresh(active));
        backoffs.succeeded(FETCHER.get(0));
        active = roster.active();
      } catch (RuntimeException e) {
        backoffs.failed(FETCHER);
        counts.failures.incrementAndGet();
        complain("fetcher", "cannot list the scopes", e);
      }
    }
    Instant now = plan.clock().instant();
    Predicate<Instant> due = begin -> !plan.dueAt(begin).isAfter(now) && roster.covers(begin);
    Map<String, Instant> owed = roster.owed(active);
    counts.scopes = active.size();
    counts.due = oldestOwed(active, owed).map(plan::dueAt).orElse(null);
    if (plan.fetcher() == null && active.isEmpty()) {
      return search(due);
    }
    List<Turn> turns = new ArrayList<>();
    owed.forEach((scope, next) -> turns.add(new Turn(scope, next, null)));
    turns.removeIf(turn -> !due.test(turn.begin()));
    return take(turns, active);
  }

  /** A loop that has not yet found out whom to bill is behind too. */
  private Optional<Instant> oldestOwed(Map<String, Instant> active, Map<String, Instant> owed) {
    if (active.isEmpty() && !roster.hasAnswer()) {
      return Optional.of(unsearched());
    }
    return owed.values().stream().min(Comparator.naturalOrder());
  }

  private Instant unsearched() {
    return searched == null ? plan.origin() : searched;
  }

  private boolean search(Predicate<Instant> due) {
    Period period = Period.of(unsearched(), plan.period());
    if (!due.test(period.begin()) || backoffs.ready(List.of(period)).isEmpty()) {
      return false;
    }
    Findings findings = new Findings();
    try {
      Set<String> named = new HashSet<>();
      rater.attempt(period, null, findings, usage -> named.addAll(usage.named()));
      refuse(plan.addScopes(named, period.begin()));
      searched = period.end();
      if (named.isEmpty()) {
        findings.note("the meters have found no usage with the label " + plan.scopeKey() + " yet");
      }
    } catch (RuntimeException e) {
      backoffs.failed(List.of(period));
      complain("collect", "cannot look for scopes from " + period, e);
    }
    warn(findings);
    return true;
  }

  private boolean reprocess() {
    List<Turn> turns = new ArrayList<>();
    for (Task task : plan.ledger().progress().tasks()) {
      if (!task.isFinished()) {
        turns.add(new Turn(task.scope(), task.next(), task));
      }
    }
    if (!turns.isEmpty()) {
      Set<String> inactive = plan.inactive();
      turns.removeIf(turn -> inactive.contains(turn.scope()));
    }
    return take(turns, null);
  }

  /**
   * Rates the oldest period and the newest. Scopes that are behind thus gather others as they go
   * and share their queries, while those in front never wait for them.
   *
   * @param known where each active scope goes on, or null for tasks
   */
  private boolean take(List<Turn> turns, @Nullable Map<String, Instant> known) {
    NavigableMap<Instant, List<Turn>> byBegin = new TreeMap<>();
    for (Turn turn : backoffs.ready(turns)) {
      byBegin.computeIfAbsent(turn.begin(), begin -> new ArrayList<>()).add(turn);
    }
    if (byBegin.isEmpty()) {
      return false;
    }
    // Rating both of two neighbours would keep them one period apart for good.
    if (byBegin.lastKey().isAfter(byBegin.firstKey().plus(plan.period()))) {
      rate(byBegin.lastEntry().getValue(), known);
    }
    rate(byBegin.firstEntry().getValue(), known);
    return true;
  }

  /** Rates turns that have one begin. */
  private void rate(List<Turn> turns, @Nullable Map<String, Instant> known) {
    Period whole = Period.of(turns.get(0).begin(), plan.period());
    Map<String, List<StoredPeriod>> stored =
        plan.stored(whole, turns.stream().map(Turn::scope).collect(Collectors.toSet()));
    Map<Period, Map<String, Turn>> byPeriod = new HashMap<>();
    for (Turn turn : turns) {
      List<StoredPeriod> others = stored.getOrDefault(turn.scope(), List.of());
      Period period = others.isEmpty() ? whole : others.get(0).period();
      if (period.begin().isAfter(whole.begin())) {
        period = new Period(whole.begin(), period.begin());
      } else if (!others.isEmpty() && turn.task() == null) {
        continue; // Another process has just stored it.
      }
      if (!period.end().isAfter(plan.settled())) {
        byPeriod.computeIfAbsent(period, key -> new HashMap<>()).put(turn.scope(), turn);
      }
    }
    Set<Turn> left = new HashSet<>(turns);
    byPeriod.forEach((period, ofPeriod) -> rate(period, ofPeriod, known, left));
    backoffs.failed(left);
  }

  /** Takes each turn whose period was stored out of {@code left}. */
  private void rate(
      Period period,
      Map<String, Turn> turns,
      @Nullable Map<String, Instant> known,
      Set<Turn> left) {
    Findings findings = new Findings();
    Set<String> scopes = new HashSet<>(turns.keySet());
    try {
      boolean discovers = known != null && plan.fetcher() == null;
      rater.attempt(
          period,
          discovers ? null : scopes,
          findings,
          usage -> {
            if (discovers && known != null) {
              scopes.addAll(discover(usage, period, known));
            }
            usage.store(
                scopes,
                known == null,
                batch -> {
                  List<RatedPeriod> done =
                      known != null ? plan.ledger().advance(batch) : replace(batch, turns);
                  done.forEach(rated -> left.remove(turns.get(rated.scope())));
                  return done;
                });
            Map<String, TallywatchException> failures = usage.failures();
            if (!failures.isEmpty()) {
              complain(
                  "scope",
                  cannotRate(period, failures.keySet()),
                  failures.values().iterator().next());
            }
          });
    } catch (RuntimeException | OutOfMemoryError e) {
      complain("collect", cannotRate(period, scopes), e);
    }
    if (findings.periods() > 0) {
      String news =
          "%s %s: %s, %s"
              .formatted(
                  known != null ? "rated" : "reprocessed",
                  period,
                  Findings.counted(findings.periods(), "scope"),
                  Findings.counted(findings.points(), "point"));
      LOG.log(Level.DEBUG, news);
      complaints.report(Level.INFO, known != null ? "rated" : "reprocessed", () -> news);
    }
    warn(findings);
  }

  /** Adds new scopes before the others move on, so that a crash cannot pass over them. */
  private Set<String> discover(Rater.Usage usage, Period period, Map<String, Instant> known) {
    Set<String> found = usage.named();
    found.removeAll(known.keySet());
    if (!found.isEmpty() && !plan.inactive().containsAll(found)) {
      // This period's scopes may have been set ahead, past time that nobody has searched.
      Instant begin = plan.firstUnrated(Collections.min(known.values()), period.begin());
      refuse(plan.addScopes(found, begin));
    }
    return found;
  }

  private List<RatedPeriod> replace(List<RatedPeriod> batch, Map<String, Turn> turns) {
    List<RatedPeriod> done = new ArrayList<>();
    for (RatedPeriod rated : batch) {
      Turn turn = Objects.requireNonNull(turns.get(rated.scope()));
      if (plan.ledger().reprocess(Objects.requireNonNull(turn.task()), rated)) {
        done.add(rated);
      }
    }
    return done;
  }

  private static String cannotRate(Period period, Set<String> scopes) {
    return "cannot rate %s from %s".formatted(Findings.scopes(scopes), period);
  }

  private void refuse(Map<String, TallywatchException> scopes) {
    scopes.values().forEach(why -> complain("refused", "cannot add a scope", why));
  }

  private void warn(Findings findings) {
    findings
        .warnings()
        .forEach((topic, text) -> complaints.report(Level.WARNING, topic, () -> text));
  }

  private void complain(String topic, String what, Throwable failure) {
    if (stopping) {
      return;
    }
    String why = Engine.describe(failure instanceof RuntimeException e ? e : Engine.fatal(failure));
    String kind = failure instanceof TallywatchException known ? known.kind().name() : "";
    complaints.report(Level.ERROR, topic + kind, () -> what + ", and will try again: " + why);
    LOG.log(Level.DEBUG, what, failure);
  }
}
