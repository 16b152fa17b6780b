package io.tallywatch.app.run;

import io.javalin.config.RoutesConfig;
import io.tallywatch.app.access.Guards;
import io.tallywatch.app.cloudkitty.CloudKittyApi;
import io.tallywatch.app.costs.Costs;
import io.tallywatch.app.wire.Guard;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.config.Role;
import io.tallywatch.config.ServerSettings;
import io.tallywatch.console.Console;
import io.tallywatch.engine.Observer;
import io.tallywatch.engine.Tally;
import io.tallywatch.engine.TallyStatus;
import io.tallywatch.rating.internal.store.LedgerStore;
import java.time.Clock;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rating half of a run: ledger, period loop and API. Only a config that rates loads it. */
final class RatingService {
  private final LedgerPlace place;
  private final Guards.@Nullable Open guard;
  private final LedgerStore ledger;
  private final @Nullable Tally tally;
  private final @Nullable CloudKittyApi api;
  private final Costs costs;
  private volatile boolean running;

  /** Opens the parts, but shares the ledger of {@code old} if that is the same one. */
  RatingService(
      RatingSettings settings,
      ServerSettings server,
      LedgerPlace place,
      @Nullable RatingService old,
      Observer observer,
      Console console) {
    this.place = place;
    Clock clock = Clock.system(settings.zone());
    try (Closer undo = new Closer()) {
      guard =
          settings.role() == Role.PROCESSOR
              ? null
              : undo.add(Guards.of(settings.access(), () -> Setup.token(server), clock));
      ledger = old != null && old.place.equals(place) ? old.ledger : undo.add(place.open(console));
      tally =
          settings.role() == Role.API
              ? null
              : undo.add(settings.tally(ledger).observer(observer).build());
      Runnable wake = tally == null ? () -> {} : tally::wake;
      api = guard == null ? null : new CloudKittyApi(settings, ledger, guard, clock, wake);
      costs = new Costs(settings, ledger, Clock.systemUTC());
      undo.forget();
    }
  }

  /** Gives a web server the API of whichever service is {@code current}. */
  static void mount(RoutesConfig server, Supplier<RatingService> current) {
    CloudKittyApi.mount(server, () -> Objects.requireNonNull(current.get().api));
  }

  Costs costs() {
    return costs;
  }

  /** Null in a processor. */
  @Nullable Guard guard() {
    return guard;
  }

  /** Null in a service that only serves the API. */
  @Nullable Tally tally() {
    return tally;
  }

  void start() {
    if (tally != null) {
      tally.start();
      running = true;
    }
  }

  boolean hasDied() {
    TallyStatus status = status();
    return status != null && !status.alive();
  }

  /** Null unless it is meant to be running, as between the two loops of a reload. */
  @Nullable TallyStatus status() {
    boolean started = running;
    TallyStatus status = tally == null ? null : tally.status();
    return started && running ? status : null;
  }

  /** Closes all that it does not share with {@code survivor}. */
  void close(@Nullable RatingService survivor) {
    running = false;
    try (Closer parts = new Closer()) {
      if (guard != null) {
        parts.add(guard);
      }
      if (survivor == null || !survivor.place.equals(place)) {
        parts.add(ledger);
      }
      parts.add(costs);
      if (tally != null) {
        parts.add(tally);
      }
    }
  }
}
