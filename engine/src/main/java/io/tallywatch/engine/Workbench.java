package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import io.tallywatch.core.TallywatchException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * What a {@link Unit} works with.
 *
 * @param fitters runs the fits that need a whole window, and helps with slow pieces
 * @param spoolDirectory where windows that outgrow memory go
 * @param checkNotStopping throws if the work is no longer wanted
 */
record Workbench(
    Emitter emitter,
    Troubles troubles,
    Executor fitters,
    Path spoolDirectory,
    Runnable checkNotStopping,
    SeriesShard shard,
    SeriesBudget budget) {
  /** For every series, with no cap. */
  Workbench(
      Emitter emitter,
      Troubles troubles,
      Executor fitters,
      Path spoolDirectory,
      Runnable checkNotStopping) {
    this(
        emitter,
        troubles,
        fitters,
        spoolDirectory,
        checkNotStopping,
        SeriesShard.ALL,
        new SeriesBudget(Long.MAX_VALUE));
  }

  /** Hears of series that go unscored while the rest go on. Called from fitting threads too. */
  interface Troubles {
    void modelFailed(Watch watch, Labels series, RuntimeException cause);

    void skipped(Watch watch, Labels series, String why);

    /** Hears of a new series that the cap turns away. */
    default void refused(Watch watch, Labels series, String why) {
      skipped(watch, series, why);
    }
  }

  /** Runs {@code fit} on each item in parallel, and returns once all have ended. */
  <T> void fitEach(Collection<T> items, Consumer<T> fit) {
    join(
        CompletableFuture.allOf(
            items.stream()
                .map(
                    item ->
                        CompletableFuture.runAsync(
                            () -> {
                              checkNotStopping.run();
                              fit.accept(item);
                            },
                            fitters))
                .toArray(CompletableFuture<?>[]::new)));
  }

  /** Waits for another thread's result, and throws what that thread threw. */
  static <T> T join(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw e;
    }
  }

  /** Reports a model's exception; one of our own, such as a failing spool, fails the pass. */
  void modelFailed(Watch watch, Labels series, RuntimeException cause) {
    if (cause instanceof TallywatchException) {
      throw cause;
    }
    troubles.modelFailed(watch, series, cause);
  }
}
