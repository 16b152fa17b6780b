package io.tallywatch.app.costs;

import static java.util.Objects.requireNonNull;

import io.tallywatch.config.RatingSettings;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.engine.Tally;
import io.tallywatch.rating.CloudKittyMeter;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.QueryMeter;
import io.tallywatch.rating.internal.analysis.Archive;
import io.tallywatch.rating.internal.analysis.Books;
import io.tallywatch.rating.internal.analysis.Review;
import io.tallywatch.rating.internal.analysis.Unrated;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Entry;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Analyses one ledger, with an estimate of what is not rated yet. Thread-safe. */
public final class Costs implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("tallywatch.rating");

  /** How far back a question reaches that names no range. */
  public static final int DEFAULT_DAYS = 14;

  private static final Duration FRESH = Duration.ofMinutes(1);
  private static final Duration SHORTEST_PART = Duration.ofMinutes(5);
  private static final int MOST_UNRATED_PERIODS = 12;
  private static final int SETTLING_SECONDS = 35;
  private static final int KEPT_REVIEWS = 16;

  /** {@code note} says why usage that is not rated yet is left out, or is empty. */
  public record Reviewed(Review review, String note) {}

  private record Estimate(Unrated unrated, String note, Instant from, Instant made) {}

  private record Question(Instant from, @Nullable Instant to, @Nullable Set<String> scopes) {}

  private record Answer(Reviewed reviewed, Instant until) {}

  private final RatingSettings settings;
  private final Books books;
  private final Clock clock;
  private final Function<LedgerStore, Tally.Builder> meters;
  private final Map<Question, Answer> answers = new ConcurrentHashMap<>();
  private volatile @Nullable Tally tally;
  private @Nullable Estimate estimate;

  /** Contacts nothing until it is asked. */
  public Costs(RatingSettings settings, LedgerStore ledger, Clock clock) {
    this(settings, ledger, clock, settings::tally);
  }

  /** {@code meters} gives what measures the estimate. */
  public Costs(
      RatingSettings settings,
      LedgerStore ledger,
      Clock clock,
      Function<LedgerStore, Tally.Builder> meters) {
    this.settings = settings;
    this.clock = clock;
    this.meters = meters;
    books =
        new Books(
            ledger,
            new Archive(ledger),
            settings.zone(),
            settings.period(),
            settings.prices(),
            settings.currency());
  }

  public RatingSettings settings() {
    return settings;
  }

  public Books books() {
    return books;
  }

  public Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS);
  }

  /** The last days, today among them. */
  public Period recently() {
    LocalDate today = LocalDate.ofInstant(now(), settings.zone());
    return new Period(
        today.minusDays(DEFAULT_DAYS - 1L).atStartOfDay(settings.zone()).toInstant(),
        now().plusSeconds(1));
  }

  /**
   * What a range is compared with unless another is named: the days before it, or for one that
   * begins a month, the month before. Only as much counts as is rated of the range.
   */
  public Period before(Period range) {
    ZonedDateTime begin = range.begin().atZone(settings.zone());
    Instant rated = ratedUntil().filter(range.begin()::isBefore).orElse(range.end());
    ZonedDateTime end = Collections.min(List.of(rated, range.end())).atZone(settings.zone());
    ZonedDateTime month = begin.toLocalDate().withDayOfMonth(1).atStartOfDay(settings.zone());
    if (begin.isEqual(month) && !range.end().isAfter(month.plusMonths(1).toInstant())) {
      ZonedDateTime previous = month.minusMonths(1);
      boolean whole = end.isEqual(month.plusMonths(1));
      Instant asFar = previous.toInstant().plus(Duration.between(begin, end));
      return new Period(
          previous.toInstant(), whole || asFar.isAfter(range.begin()) ? range.begin() : asFar);
    }
    long days = ChronoUnit.DAYS.between(begin, end.minusNanos(1)) + 1;
    return new Period(begin.minusDays(days).toInstant(), end.minusDays(days).toInstant());
  }

  /** An answer that was slow to find is given again for up to a minute. */
  public Reviewed review(Period range, @Nullable Set<String> scopes) {
    Instant now = now();
    boolean open = !range.end().isBefore(now.minus(FRESH));
    if (!range.begin().isBefore(now)) {
      return new Reviewed(new Review(List.of(), List.of(), List.of()), "");
    }
    Question question = new Question(range.begin(), open ? null : range.end(), scopes);
    Answer known = answers.get(question);
    if (known != null && now.isBefore(known.until)) {
      return known.reviewed;
    }
    Estimate recent = open ? estimate(now) : new Estimate(Unrated.NONE, "", now, now);
    Instant began = clock.instant();
    Period past = open ? new Period(range.begin(), now) : range;
    Reviewed reviewed =
        new Reviewed(Review.of(books, past, scopes, recent.unrated, settings::budget), recent.note);
    Duration kept =
        Collections.min(List.of(FRESH, Duration.between(began, clock.instant()).multipliedBy(10)));
    if (answers.size() >= KEPT_REVIEWS) {
      answers.clear();
    }
    answers.put(question, new Answer(reviewed, now().plus(kept)));
    return reviewed;
  }

  /** Where the latest period of the last weeks ends. */
  private Optional<Instant> ratedUntil() {
    Instant now = now();
    Period recent =
        new Period(
            now.minus(settings.period().multipliedBy(MOST_UNRATED_PERIODS))
                .minus(Duration.ofDays(2)),
            now);
    return books.ledger().stretches(recent, null).values().stream()
        .flatMap(List::stream)
        .map(Period::end)
        .max(Instant::compareTo);
  }

  /** One estimate serves all callers, so that no tenant can load the datasource with them. */
  private synchronized Estimate estimate(Instant now) {
    Instant from = ratedUntil().orElse(Instant.EPOCH);
    if (estimate == null
        || !estimate.from.equals(from)
        || !now.isBefore(estimate.made.plus(FRESH))) {
      estimate = measure(from, now);
    }
    return estimate;
  }

  private Estimate measure(Instant from, Instant now) {
    Duration length = settings.period();
    if (Duration.between(from, now).dividedBy(length) > MOST_UNRATED_PERIODS) {
      return new Estimate(
          Unrated.NONE, "rating is behind, so the latest usage is left out", from, now);
    }
    // Up to a step that has settled, since the time after a meter's last step would count as idle.
    long step =
        settings.meters().stream()
            .mapToLong(meter -> meter instanceof QueryMeter query ? query.step().toSeconds() : 60)
            .max()
            .orElseThrow();
    Instant end = Instant.ofEpochSecond((now.getEpochSecond() - SETTLING_SECONDS) / step * step);
    List<Period> periods = new ArrayList<>();
    for (Instant begin = from;
        !begin.plus(Collections.min(List.of(length, SHORTEST_PART))).isAfter(end);
        begin = begin.plus(length)) {
      periods.add(new Period(begin, Collections.min(List.of(begin.plus(length), end))));
    }
    Set<String> chargedWhole =
        settings.meters().stream()
            .filter(CloudKittyMeter.class::isInstance)
            .map(Meter::type)
            .collect(Collectors.toSet());
    try {
      Tally open = tally == null ? meters.apply(books.ledger()).clock(clock).build() : tally;
      tally = open;
      Map<String, List<Entry>> entries =
          periods.stream()
              .flatMap(period -> open.estimate(period).stream())
              .collect(Collectors.groupingBy(entry -> requireNonNull(entry.scope())));
      return new Estimate(new Unrated(periods, entries, chargedWhole), "", from, now);
    } catch (TallywatchException e) {
      // The message names hosts, which are not a tenant's business.
      LOG.log(Level.WARNING, "cannot estimate the open period: " + e.getMessage());
      return new Estimate(
          Unrated.NONE,
          "the open period could not be measured, and is left out; the log says why",
          from,
          now);
    }
  }

  @Override
  public void close() {
    Tally open = tally;
    if (open != null) {
      open.close();
    }
  }
}
