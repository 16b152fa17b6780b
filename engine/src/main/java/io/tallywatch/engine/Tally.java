package io.tallywatch.engine;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.VectorSource;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.ScopeFetcher;
import io.tallywatch.rating.internal.collect.Collector;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.reader.InstantQuerySource;
import io.tallywatch.reader.QueryRangeSettings;
import io.tallywatch.reader.QueryRangeSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Measures usage, prices it and stores it in a ledger, period by period and never twice.
 *
 * <pre>{@code
 * try (Tally tally =
 *     Tally.builder()
 *         .ledger(ledger)
 *         .datasource(Connection.to("http://localhost:8428"))
 *         .scopeKey("namespace")
 *         .meter(QueryMeter.gauge("gpu", "GPU-hours", "sum(gpus) by (namespace)"))
 *         .prices(prices)
 *         .build()) {
 *   tally.rate(june, july);
 * }
 * }</pre>
 *
 * <p>Every method is safe to call from any thread, and several tallies may share a ledger.
 */
public final class Tally implements AutoCloseable {
  private final TallyPlan plan;
  private final List<Runnable> closers = new ArrayList<>();
  private final Rater rater;
  private final ImportHold hold;
  private final PeriodLoop loop;
  private final Thread thread;
  private volatile boolean closed;

  private Tally(TallyPlan plan, Builder builder) {
    this.plan = plan;
    closers.addAll(builder.closers);
    VectorSource vectors = builder.vectors;
    Source ranges = builder.ranges;
    if (builder.datasource != null) {
      vectors = new InstantQuerySource(builder.datasource);
      // The loop and rate try the whole period again, with pauses of their own.
      ranges = QueryRangeSource.strict(QueryRangeSettings.of(builder.datasource).withRetries(0));
      closers.add(vectors::close);
      closers.add(ranges::close);
    } else if (vectors == null || ranges == null) {
      throw missing("a datasource");
    }
    TimedSources sources = new TimedSources(vectors, ranges, builder.collectTimeout);
    closers.add(sources::close);
    rater = new Rater(plan, new Collector(sources, sources, plan.scopeKey(), builder.maxThreads));
    hold = new ImportHold(plan.ledger(), builder.startsFresh);
    loop = new PeriodLoop(plan, rater, hold, builder.rates, builder.reprocesses, System::nanoTime);
    thread = new Thread(loop, "tallywatch rating");
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Rates the whole periods in {@code [from, to)} that have ended and are not in the ledger. The
   * first begins at {@code from}. A query that keeps failing is told of in the result.
   *
   * @throws TallywatchException if the range is bad, or the ledger fails
   */
  public TallyResult rate(Instant from, Instant to) {
    return rate(from, to, share -> {});
  }

  /** As {@link #rate(Instant, Instant)}, telling after each period what share is done, up to 1. */
  public TallyResult rate(Instant from, Instant to, DoubleConsumer progress) {
    return run(RangeRun.Mode.FILL, from, to, progress).result();
  }

  /** Works out what {@link #redo} would do, and changes nothing. */
  public Redo previewRedo(Instant from, Instant to) {
    return previewRedo(from, to, share -> {});
  }

  public Redo previewRedo(Instant from, Instant to, DoubleConsumer progress) {
    return run(RangeRun.Mode.PREVIEW, from, to, progress);
  }

  /**
   * As {@link #rate(Instant, Instant)}, but also replaces each stored period that begins in the
   * range, atomically and within its own bounds.
   */
  public Redo redo(Instant from, Instant to) {
    return redo(from, to, share -> {});
  }

  public Redo redo(Instant from, Instant to, DoubleConsumer progress) {
    return run(RangeRun.Mode.REDO, from, to, progress);
  }

  /**
   * Measures and prices any stretch of time, such as the part of a period that has passed, and
   * stores nothing. It leaves out the last 35 seconds, for which data may be missing.
   *
   * @throws TallywatchException if a query fails for any scope
   */
  public List<Entry> estimate(Period stretch) {
    Instant end =
        Collections.min(List.of(stretch.end(), plan.settled().truncatedTo(ChronoUnit.SECONDS)));
    return end.isAfter(stretch.begin())
        ? rater.estimate(new Period(stretch.begin(), end))
        : List.of();
  }

  private Redo run(RangeRun.Mode mode, Instant from, Instant to, DoubleConsumer progress) {
    if (closed) {
      throw new IllegalStateException("this tally is closed; build another");
    }
    if (mode != RangeRun.Mode.PREVIEW && hold.holds()) {
      throw new TallywatchException(ErrorKind.BAD_CONFIG, ImportHold.REASON);
    }
    return new RangeRun(plan, rater, mode, from, to).run(progress);
  }

  /**
   * Starts the period loop on a thread of its own, and returns at once. It logs failures, and keeps
   * trying until {@link #close}.
   *
   * @throws IllegalStateException if the tally was started or closed before
   */
  public synchronized void start() {
    if (closed || thread.getState() != Thread.State.NEW) {
      throw new IllegalStateException("a tally starts only once; build another");
    }
    thread.start();
  }

  /** Whether the loop has been started, and still runs. */
  public boolean isAlive() {
    return thread.isAlive();
  }

  /** A snapshot, for which nothing is contacted. */
  public TallyStatus status() {
    return rater.counts().status(isAlive(), plan.clock().instant());
  }

  /** Makes the loop look at the ledger now, as it does anyway every two seconds. */
  public void wake() {
    loop.wake();
  }

  /**
   * Stops the loop, drops the queries in flight and waits for its threads to end. The ledger stays
   * open, and so do sources that were handed in.
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    loop.stop();
    closers.forEach(Runnable::run);
    thread.interrupt();
    Engine.join(List.of(thread));
  }

  private static TallywatchException missing(String part) {
    return new TallywatchException(ErrorKind.BAD_CONFIG, "a tally needs " + part);
  }

  /** Collects a tally's parts. Not thread-safe. */
  public static final class Builder {
    private static final Duration LONGEST_PERIOD = Duration.ofDays(366);

    private final List<Meter> meters = new ArrayList<>();
    private final List<Runnable> closers = new ArrayList<>();
    private @Nullable Ledger ledger;
    private @Nullable Connection datasource;
    private @Nullable VectorSource vectors;
    private @Nullable Source ranges;
    private String scopeKey = "";
    private @Nullable PriceList prices;
    private @Nullable ScopeFetcher fetcher;
    private String collectorName = "prometheus";
    private Duration period = Duration.ofHours(1);
    private UnaryOperator<Duration> delay = length -> Duration.ZERO;
    private ZoneId zone = ZoneOffset.UTC;
    private Clock clock = Clock.systemUTC();
    private @Nullable Instant start;
    private @Nullable Duration retention;
    private int maxThreads = 16;
    private Duration collectTimeout = Duration.ofMinutes(5);
    private Observer observer = Observer.NONE;
    private boolean rates = true;
    private boolean reprocesses = true;
    private boolean startsFresh;

    private Builder() {}

    /** Required. The tally never closes it. */
    public Builder ledger(Ledger ledger) {
      this.ledger = ledger;
      return this;
    }

    /** The server that the meters ask. Either this or {@link #sources} is required. */
    public Builder datasource(Connection datasource) {
      this.datasource = datasource;
      return this;
    }

    /** In place of a datasource: what answers instant and range queries. Neither gets closed. */
    public Builder sources(VectorSource vectors, Source ranges) {
      this.datasource = null;
      this.vectors = vectors;
      this.ranges = ranges;
      return this;
    }

    /** Required: the label that names who is billed. */
    public Builder scopeKey(String label) {
      scopeKey = label;
      return this;
    }

    /**
     * Adds a meter, unless it has an equal one. At least one is required; they may share a type.
     */
    public Builder meter(Meter meter) {
      meters.add(meter);
      return this;
    }

    /** Prices that apply beside the ledger's hashmap rules. */
    public Builder prices(PriceList prices) {
      this.prices = prices;
      return this;
    }

    /** Lists the scopes to rate. Unless set, they are whichever the meters' data names. */
    public Builder fetcher(ScopeFetcher fetcher) {
      this.fetcher = fetcher;
      return this;
    }

    /** What new scopes record as their collector; {@code prometheus} unless set. */
    public Builder collectorName(String name) {
      collectorName = name;
      return this;
    }

    /** Whole seconds, up to 366 days; an hour unless set. */
    public Builder period(Duration length) {
      if (length.toSeconds() < 1
          || length.toNanosPart() != 0
          || length.compareTo(LONGEST_PERIOD) > 0) {
        throw new IllegalArgumentException(
            "period must be whole seconds, from 1 second to 366 days, got " + length);
      }
      period = length;
      return this;
    }

    /** How many periods the loop waits, counted from a period's begin; 0 unless set. */
    public Builder waitPeriods(int count) {
      if (count < 0) {
        throw new IllegalArgumentException("waitPeriods must be 0 or more, got " + count);
      }
      delay = length -> length.multipliedBy(count - 1L);
      return this;
    }

    /** In place of {@link #waitPeriods}: how long the loop waits after a period's end. */
    public Builder delay(Duration afterEnd) {
      if (afterEnd.isNegative()) {
        throw new IllegalArgumentException("delay must be 0 or more, got " + afterEnd);
      }
      delay = length -> afterEnd;
      return this;
    }

    /** Gives the first of the month and the calendar labels; UTC unless set. */
    public Builder zone(ZoneId zone) {
      this.zone = zone;
      return this;
    }

    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /** Where the loop begins for a new scope; the first of the current month unless set. */
    public Builder start(Instant time) {
      start = time.truncatedTo(ChronoUnit.SECONDS);
      return this;
    }

    /** Has the loop delete rated data this long after its period's end; never unless set. */
    public Builder retention(Duration length) {
      if (length.toSeconds() < 1) {
        throw new IllegalArgumentException("retention must be a second or more, got " + length);
      }
      retention = length;
      return this;
    }

    /** The most queries in flight for a meter that is asked scope by scope; 16 unless set. */
    public Builder maxThreads(int count) {
      maxThreads = Engine.Builder.positive("maxThreads", count);
      return this;
    }

    /** The longest that a meter's query may take; five minutes unless set. */
    public Builder collectTimeout(Duration timeout) {
      if (timeout.toMillis() < 1) {
        throw new IllegalArgumentException("collectTimeout must be above 0, got " + timeout);
      }
      collectTimeout = timeout;
      return this;
    }

    /** Whether the loop rates new periods; true unless set. */
    public Builder rates(boolean rates) {
      this.rates = rates;
      return this;
    }

    /** Whether the loop works off reprocessing tasks; true unless set. */
    public Builder reprocesses(boolean reprocesses) {
      this.reprocesses = reprocesses;
      return this;
    }

    /**
     * Whether to rate although the ledger's database is CloudKitty's, and nothing of that has been
     * imported; false unless set.
     */
    public Builder startFresh(boolean fresh) {
      startsFresh = fresh;
      return this;
    }

    /** Hears of each period that is rated, and of each entry once it is stored. */
    public Builder observer(Observer observer) {
      this.observer = observer;
      return this;
    }

    /** Runs as the tally closes, before it waits for its threads: to close a source of yours. */
    public Builder onClose(Runnable action) {
      closers.add(action);
      return this;
    }

    /**
     * Makes the tally, which contacts nothing until it is used.
     *
     * @throws TallywatchException if a required part is missing
     */
    public Tally build() {
      return new Tally(plan(), this);
    }

    TallyPlan plan() {
      if (ledger == null || scopeKey.isEmpty() || meters.isEmpty()) {
        throw missing(ledger == null ? "a ledger" : meters.isEmpty() ? "a meter" : "a scope key");
      }
      return new TallyPlan(
          LedgerStore.of(ledger),
          scopeKey,
          meters.stream().distinct().toList(),
          prices,
          fetcher,
          collectorName,
          period,
          delay.apply(period),
          zone,
          clock,
          start,
          retention,
          Observers.of(List.of(observer)));
    }
  }
}
