package io.tallywatch.engine;

import io.tallywatch.core.Sink;
import io.tallywatch.core.Source;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * What an engine's jobs share.
 *
 * @param reads a permit for each read that may be in flight
 * @param stop opened when the engine closes
 */
record Plant(
    Source source,
    Sink sink,
    MetricFormat format,
    Clock clock,
    Semaphore reads,
    Executor fitters,
    Path spoolDirectory,
    CountDownLatch stop) {
  /** Short enough to notice soon that the clock was set or the machine slept. */
  private static final long LONGEST_NAP_MILLIS = 10_000;

  boolean stopping() {
    return stop.getCount() == 0;
  }

  void checkNotStopping() {
    if (stopping()) {
      throw new CancellationException();
    }
  }

  /** Waits until the clock shows {@code time}; false if the engine closes first. */
  boolean sleepUntil(long time) {
    try {
      for (long left; (left = time - clock.millis()) > 0; ) {
        if (stop.await(Math.min(left, LONGEST_NAP_MILLIS), TimeUnit.MILLISECONDS)) {
          return false;
        }
      }
      return !stopping();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
