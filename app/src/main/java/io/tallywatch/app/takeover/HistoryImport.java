package io.tallywatch.app.takeover;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tallywatch.config.RatingSettings;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.Entry;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the scopes and the periods that CloudKitty has finished. Each window of time is stored
 * with its bookmarks in one transaction, so a run that is killed leaves nothing doubled.
 */
public final class HistoryImport {
  /** The bookmark of points with no scope, and of scopes that have none of their own. */
  private static final String OTHERS = "";

  private final CloudKitty server;
  private final RatingSettings settings;
  private final LedgerStore ledger;
  private final Map<String, Scope> scopes;
  private final @Nullable Instant from;
  private final Map<String, Bookmark> marks = new HashMap<>();
  private final Map<String, Instant> posted = new HashMap<>();
  private final Set<String> overlapping = new TreeSet<>();
  private final Instant end;
  private long periods;
  private long points;

  /** {@code periods} and {@code points} count this run's. */
  public record Result(int scopes, long periods, long points, List<String> losses) {}

  private HistoryImport(CloudKitty server, LedgerStore ledger, @Nullable Instant from) {
    this.server = server;
    this.ledger = ledger;
    this.from = from;
    settings = server.settings();
    scopes = server.scopes();
    end =
        scopes.values().stream()
            .map(CloudKitty::reach)
            .max(Instant::compareTo)
            .orElse(Instant.EPOCH);
  }

  /** Copies from {@code from} on, whatever was copied before; for null, all that is missing. */
  public static Result run(
      CloudKitty server, LedgerStore ledger, @Nullable Instant from, DoubleConsumer progress) {
    HistoryImport run = new HistoryImport(server, ledger, from);
    run.copy(progress);
    List<String> losses = new ArrayList<>();
    run.overlapping.forEach(
        scope ->
            losses.add(
                "some periods of scope '%s' overlap ones in the ledger with other bounds; reset the scope, and import with --from"
                    .formatted(scope)));
    losses.addAll(
        Reconciliation.differences(
            server, ledger, run.scopes, requireNonNullElse(from, Instant.EPOCH), run.end));
    return new Result(run.scopes.size(), run.periods, run.points, losses);
  }

  private void copy(DoubleConsumer progress) {
    // With no progress yet, so that no loop rates a scope whose history is not whole.
    ledger
        .progress()
        .addScopes(
            scopes.values().stream()
                .map(
                    one ->
                        new Scope(
                            one.id(),
                            one.key(),
                            one.fetcher(),
                            one.collector(),
                            one.active(),
                            one.toggled(),
                            null,
                            null))
                .toList());
    Dataframes frames = new Dataframes(server);
    readMarks(frames);
    Instant begin =
        marks.entrySet().stream()
            .filter(mark -> mark.getKey().equals(OTHERS) || scopes.containsKey(mark.getKey()))
            .filter(mark -> mark.getValue().read().isBefore(limit(mark.getKey())))
            .map(mark -> mark.getValue().read())
            .min(Instant::compareTo)
            .orElse(end);
    if (begin.isBefore(end)) {
      Period range = new Period(begin, end);
      frames.each(
          range,
          (window, entries) -> {
            store(window, entries);
            progress.accept(
                (double) Duration.between(begin, window.end()).toMillis()
                    / range.length().toMillis());
          });
    }
    ledger.progress().addScopes(List.copyOf(scopes.values()));
    for (Scope old : ledger.progress().scopes()) {
      Scope theirs = scopes.get(old.id());
      if (theirs != null
          && theirs.active() != old.active()
          && !theirs.toggled().isBefore(old.toggled())) {
        ledger.progress().describe(old.id(), ours -> theirs);
      }
    }
  }

  private void readMarks(Dataframes frames) {
    ledger.imports().reached().forEach((scope, text) -> marks.put(scope, Bookmark.parse(text)));
    marks.forEach((scope, mark) -> posted.put(scope, mark.read()));
    Bookmark others = marks.get(OTHERS);
    if (from != null) {
      marks.clear();
    }
    // A scope that CloudKitty has met since the last run began on the first of a month.
    Instant begin =
        from != null
            ? from
            : others == null
                ? frames.begin(end)
                : LocalDate.ofInstant(others.read(), settings.zone())
                    .withDayOfMonth(1)
                    .atStartOfDay(settings.zone())
                    .toInstant();
    marks.putIfAbsent(OTHERS, new Bookmark(begin, null));
    scopes.keySet().forEach(scope -> marks.putIfAbsent(scope, new Bookmark(begin, null)));
  }

  private Instant limit(String scope) {
    return Optional.ofNullable(scopes.get(scope)).map(CloudKitty::reach).orElse(end);
  }

  private void store(Period window, List<Entry> entries) {
    Map<String, List<Entry>> byScope = new TreeMap<>();
    entries.forEach(
        entry ->
            byScope
                .computeIfAbsent(
                    requireNonNullElse(entry.scope(), OTHERS), absent -> new ArrayList<>())
                .add(entry));
    scopes.keySet().forEach(scope -> byScope.putIfAbsent(scope, List.of()));
    byScope.putIfAbsent(OTHERS, List.of());
    List<RatedPeriod> whole = new ArrayList<>();
    List<Entry> loose = new ArrayList<>();
    Map<String, Bookmark> moved = new HashMap<>();
    byScope.forEach(
        (scope, all) -> {
          Bookmark mark = marks.getOrDefault(scope, requireNonNull(marks.get(OTHERS)));
          Instant until = Collections.min(List.of(window.end(), limit(scope)));
          if (!mark.read().isBefore(until)) {
            return;
          }
          List<Entry> fresh =
              all.stream()
                  .filter(
                      one ->
                          !one.period().begin().isBefore(mark.read())
                              && one.period().begin().isBefore(until))
                  .toList();
          PeriodLayout layout =
              new PeriodLayout(scope, settings.period(), mark.covered(), limit(scope));
          List<Entry> rest = scopes.containsKey(scope) ? layout.place(fresh, until) : fresh;
          // Unlike periods, loose entries cannot be replaced, so each is copied only once.
          Instant done =
              posted.getOrDefault(
                  scope,
                  scopes.containsKey(scope)
                      ? Instant.MIN
                      : posted.getOrDefault(OTHERS, Instant.MIN));
          rest.stream().filter(one -> !one.period().begin().isBefore(done)).forEach(loose::add);
          whole.addAll(layout.periods());
          moved.put(scope, new Bookmark(until, layout.covered()));
        });
    Map<String, String> texts = new HashMap<>();
    moved.forEach(
        (scope, mark) -> {
          if (!mark.read().isBefore(posted.getOrDefault(scope, Instant.MIN))) {
            texts.put(scope, mark.text());
          }
        });
    List<RatedPeriod> stored = ledger.imports().store(whole, loose, texts);
    marks.putAll(moved);
    periods += stored.size();
    points +=
        Stream.concat(loose.stream(), stored.stream().flatMap(one -> one.entries().stream()))
            .mapToLong(entry -> entry.points().size())
            .sum();
    if (stored.size() < whole.size()) {
      whole.removeAll(new HashSet<>(stored));
      whole.forEach(one -> overlapping.add(one.scope()));
    }
  }
}
