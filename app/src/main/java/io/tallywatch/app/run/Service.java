package io.tallywatch.app.run;

import io.tallywatch.app.costs.CostWriter;
import io.tallywatch.app.explore.Tasks;
import io.tallywatch.app.http.Routes;
import io.tallywatch.app.web.Board;
import io.tallywatch.app.web.Scene;
import io.tallywatch.app.wire.Guard;
import io.tallywatch.config.Config;
import io.tallywatch.config.WriterSettings;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.JobStatus;
import io.tallywatch.engine.Observer;
import io.tallywatch.writer.LatestSink;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts of one {@code run}: opens them, moves them to another config, and closes them. */
final class Service implements AutoCloseable {
  private final ServiceFlags flags;
  private final Folders folders;
  private final @Nullable Path spool;
  private final Telemetry telemetry;
  private final Console console;
  private final boolean staysUp;
  private final Listeners listeners = new Listeners();
  private final Board board = new Board();
  private final Tasks tasks = new Tasks();
  private final CostWriter costWriter = new CostWriter(this::costTarget);
  private final Engine engine;
  private volatile Setup setup;
  private volatile boolean started;
  private volatile boolean closed;

  /** Opens all but the ports, and starts nothing. */
  Service(Config config, ServiceFlags flags, Telemetry telemetry, Console console) {
    this.flags = flags;
    this.telemetry = telemetry;
    this.console = console;
    folders = flags.folders(console);
    spool = folders.makeSpool();
    staysUp = Setup.staysUp(config);
    try (Closer undo = new Closer()) {
      Setup first = open(config, null, undo);
      folders.discardUnwantedCheckpoints(config);
      engine = builder(first).build();
      setup = first;
      undo.forget();
    }
  }

  private Setup open(Config config, @Nullable Setup old, Closer undo) {
    if (folders.lacksFolderFor(config)) {
      throw Failures.usage(Folders.NOWHERE_TO_SAVE);
    }
    LedgerPlace ledger = flags.config.ledgerPlace(config);
    return Setup.open(config, old, ledger, telemetry.observer(), console, undo);
  }

  private Engine.Builder builder(Setup next) {
    Engine.Builder builder =
        next.config()
            .engine(next.source(), next.sink())
            .observer(Observer.all(List.of(telemetry.observer(), board)));
    folders.checkpoints(next.config()).ifPresent(builder::checkpoints);
    return spool == null ? builder : builder.spoolDirectory(spool);
  }

  synchronized void start() {
    telemetry.metrics().watchEngine(engine);
    listen(setup, () -> {});
    startRating();
    engine.start();
    started = true;
  }

  /**
   * Puts another config to work, or throws and leaves the old one at work. One thread at a time.
   *
   * @return false if the service was closed first
   */
  boolean reload(Config config) {
    Setup old = setup;
    try (Closer undo = new Closer()) {
      // Outside the lock, since it may wait for a database, and a stop should not.
      Setup next = open(config, old, undo);
      synchronized (this) {
        if (closed) {
          return false;
        }
        listen(next, () -> update(old, next));
        undo.forget();
        if (old.ratesAs(config)) {
          setup = next;
          costTarget().ifPresent(unused -> costWriter.start());
        } else {
          replaceRating(old.rating(), next);
        }
        return true;
      }
    } catch (RuntimeException e) {
      if (closed) {
        return false;
      }
      throw e;
    }
  }

  private void update(Setup old, Setup next) {
    try (Closer rollback = new Closer()) {
      rollback.onClose(
          () -> {
            if (!closed) {
              telemetry.configure(old.config());
            }
          });
      telemetry.configure(next.config());
      // Last of all that can fail, since it drops the models of removed jobs for good.
      engine.update(builder(next));
      rollback.forget();
    }
  }

  private void replaceRating(@Nullable RatingService old, Setup next) {
    // The old loop ends first, so that no period is rated at old prices after one at new.
    if (old != null) {
      telemetry.metrics().retireRating();
      old.close(next.rating());
    }
    setup = next;
    startRating();
  }

  private void startRating() {
    RatingService rating = setup.rating();
    if (rating != null) {
      rating.start();
      costTarget().ifPresent(unused -> costWriter.start());
    }
    telemetry.metrics().watchRating(rating == null ? null : rating.tally());
  }

  private Optional<CostWriter.Target> costTarget() {
    Setup now = setup;
    RatingService rating = now.rating();
    return rating == null
            || !rating.costs().settings().writesCosts()
            || now.config().writer() instanceof WriterSettings.Noop
        ? Optional.empty()
        : Optional.of(new CostWriter.Target(rating.costs(), now.sink()));
  }

  private Scene scene(Setup served) {
    RatingService rating = served.rating();
    Guard guard = rating == null ? null : rating.guard();
    return new Scene(
        served.config(),
        flags.config.models(console),
        () -> Setup.token(served.config().server()),
        served.source(),
        engine::status,
        board,
        tasks,
        rating == null || guard == null
            ? null
            : new Scene.Rating(rating.costs(), guard, rating::status));
  }

  private void listen(Setup served, Runnable rest) {
    Config config = served.config();
    RatingService rating = served.rating();
    Routes routes =
        new Routes(
            config.server().pathPrefix(),
            this::liveJobs,
            served.sink() instanceof LatestSink latest ? latest : null,
            () -> Setup.token(config.server()),
            () -> rating != null && rating.hasDied(),
            this::objections,
            telemetry.metrics()::writeTo);
    listeners.serve(
        new Listeners.Site(
            Port.of(config, flags.address(), staysUp), routes, rating, scene(served)),
        rest);
    listeners.scrapedPort(config.server().pull()).ifPresent(telemetry.metrics()::listeningOn);
  }

  private List<JobStatus> liveJobs() {
    return engine.status().stream().filter(JobStatus::isLive).toList();
  }

  private List<String> objections() {
    if (closed || !started) {
      return List.of(closed ? "stopping" : "starting");
    }
    RatingService rating = setup.rating();
    return Readiness.objections(liveJobs(), rating == null ? null : rating.status());
  }

  Engine engine() {
    return engine;
  }

  /** The config that is at work. */
  Config config() {
    return setup.config();
  }

  /** Settled by the first config: no reload ends the process. */
  boolean staysUp() {
    return staysUp;
  }

  /** The engine goes first, since it has state to save, and the ports last. */
  @Override
  public void close() {
    closed = true;
    tasks.close();
    costWriter.stop();
    try {
      // Outside the lock, since a reload may hold that while it waits for a collector.
      engine.close();
    } finally {
      closeRatingAndPorts();
    }
  }

  private synchronized void closeRatingAndPorts() {
    try (Closer parts = new Closer()) {
      parts.add(listeners);
      RatingService rating = setup.rating();
      if (rating != null) {
        parts.onClose(() -> rating.close(null));
      }
      parts.add(costWriter);
    }
  }
}
