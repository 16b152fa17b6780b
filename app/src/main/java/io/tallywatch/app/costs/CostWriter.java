package io.tallywatch.app.costs;

import io.tallywatch.console.Failures;
import io.tallywatch.core.PointsRefusedException;
import io.tallywatch.core.Sink;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.analysis.Review;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.writer.LatestSink;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends each rated period's costs to the writer once, and each minute how things stand. The ledger
 * knows what has been sent, and which of several processors is sending.
 */
public final class CostWriter implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("tallywatch.writer");
  private static final String SENT = "costs-sent";
  private static final Duration GLANCE = Duration.ofSeconds(2);
  private static final Duration GAUGES_EVERY = Duration.ofMinutes(1);
  private static final Duration REVIEW_EVERY = Duration.ofMinutes(5);
  private static final Duration LEASE = Duration.ofMinutes(3);
  private static final Duration CHUNK = Duration.ofDays(1);

  /** How much a scope's first series reach back, which is enough for a model to learn from. */
  private static final Duration BACKFILL = Duration.ofDays(35);

  /** What is sent, and where. */
  public record Target(Costs costs, Sink sink) {}

  private final Supplier<Optional<Target>> target;
  private final String holder = UUID.randomUUID().toString();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final CostSeries latest = new CostSeries();
  private volatile @Nullable Thread thread;
  private @Nullable Review review;
  private Instant gaugesDue = Instant.EPOCH;
  private Instant reviewDue = Instant.EPOCH;
  private Instant reviewAllowed = Instant.EPOCH;

  /** {@code target} is asked for each round, since a reload may change it. */
  public CostWriter(Supplier<Optional<Target>> target) {
    this.target = target;
  }

  /** Runs for as long as there is a target. Does nothing if it runs already. */
  public synchronized void start() {
    if (thread == null) {
      Thread writer = new Thread(this::run, "tallywatch costs");
      writer.setDaemon(true);
      thread = writer;
      writer.start();
    }
  }

  private synchronized boolean goesOn() {
    if (target.get().isEmpty()) {
      thread = null;
    }
    return thread != null;
  }

  private void run() {
    boolean failing = false;
    try {
      while (goesOn()
          && !stopped.await(
              (failing ? GAUGES_EVERY.dividedBy(4) : GLANCE).toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          target.get().ifPresent(this::round);
          failing = false;
        } catch (RuntimeException e) {
          boolean news = !failing && stopped.getCount() > 0;
          LOG.log(
              news ? Level.WARNING : Level.DEBUG,
              "cannot write costs, and will try again: " + Failures.describe(e));
          failing = true;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Sends what is due. */
  void round(Target to) {
    Costs costs = to.costs;
    LedgerStore ledger = costs.books().ledger();
    Instant now = costs.now();
    Map<String, String> sent = ledger.marks().read(SENT);
    NavigableMap<Instant, Map<String, Instant>> owed = new TreeMap<>();
    for (Scope scope : ledger.progress().scopes()) {
      String mark = sent.get(scope.id());
      Instant from =
          mark == null ? now.minus(BACKFILL).truncatedTo(ChronoUnit.DAYS) : Instant.parse(mark);
      Instant next = scope.next();
      if (next != null && from.isBefore(next)) {
        owed.computeIfAbsent(from, time -> new HashMap<>()).put(scope.id(), next);
      }
    }
    boolean news = !owed.isEmpty();
    while (!owed.isEmpty()) {
      if (stopped.getCount() == 0 || !hold(costs, LEASE)) {
        return;
      }
      Map.Entry<Instant, Map<String, Instant>> oldest = owed.pollFirstEntry();
      Instant reached = oldest.getKey().plus(CHUNK);
      send(to, oldest.getKey(), oldest.getValue());
      oldest.getValue().values().removeIf(next -> !next.isAfter(reached));
      if (!oldest.getValue().isEmpty()) {
        owed.computeIfAbsent(reached, time -> new HashMap<>()).putAll(oldest.getValue());
      }
    }
    if (news) {
      reviewDue = reviewAllowed;
    }
    if (!now.isBefore(gaugesDue) || !now.isBefore(reviewDue)) {
      gaugesDue = now.plus(GAUGES_EVERY);
      sendGauges(to);
    }
  }

  private boolean hold(Costs costs, Duration length) {
    return costs
        .books()
        .ledger()
        .marks()
        .lease(SENT, holder, costs.now(), costs.now().plus(length));
  }

  private void send(Target to, Instant from, Map<String, Instant> nexts) {
    LedgerStore ledger = to.costs.books().ledger();
    // Another processor may have sent these since they were listed.
    Map<String, String> sent = ledger.marks().read(SENT);
    CostSeries series = new CostSeries();
    Map<String, String> marks = new HashMap<>();
    nexts.forEach(
        (scope, next) -> {
          if (!Instant.parse(sent.getOrDefault(scope, from.toString())).isAfter(from)) {
            Instant until = Collections.min(List.of(next, from.plus(CHUNK)));
            series.addPeriods(
                ledger, scope, new Period(from, until), to.costs.settings().currency());
            marks.put(scope, until.toString());
          }
        });
    write(series, to.sink);
    latest.keepLatest(series);
    ledger.marks().write(SENT, marks);
  }

  private void sendGauges(Target to) {
    Costs costs = to.costs;
    Instant began = costs.now();
    if (!hold(costs, LEASE)) {
      reviewDue = gaugesDue;
      return;
    }
    if (review == null || !began.isBefore(reviewDue)) {
      review = costs.review(new Period(began.minus(Duration.ofDays(1)), began), null).review();
      // A large ledger takes a tenth of the time at most.
      reviewAllowed = costs.now().plus(Duration.between(began, costs.now()).multipliedBy(9));
      reviewDue = Collections.max(List.of(reviewAllowed, began.plus(REVIEW_EVERY)));
    }
    CostSeries gauges = new CostSeries();
    gauges.addReview(review, costs.settings().zone(), costs.now());
    write(gauges, to.sink);
    if (to.sink instanceof LatestSink) {
      // Or they would expire between two periods.
      write(latest, to.sink);
    }
  }

  private static void write(CostSeries series, Sink sink) {
    try {
      series.writeTo(sink);
    } catch (PointsRefusedException e) {
      LOG.log(Level.WARNING, "some costs are not in the writer's server: " + e.getMessage());
    }
  }

  /** Begins no further work. */
  public void stop() {
    stopped.countDown();
  }

  /** Hands the work to another processor, or to this one's next start. */
  @Override
  public void close() {
    stop();
    Thread writer = thread;
    if (writer != null) {
      try {
        writer.join(GLANCE.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      if (writer.isAlive()) {
        writer.interrupt();
      } else {
        target.get().ifPresent(to -> hold(to.costs, Duration.ZERO));
      }
    }
  }
}
