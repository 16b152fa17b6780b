package io.tallywatch.app.console;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Carries SIGTERM or Ctrl-C to a command that has something to finish first. Thread-safe. */
public final class StopSignal {
  private final CountDownLatch requested = new CountDownLatch(1);
  private volatile boolean heeded;

  /** Promises that the command will end soon after a request. */
  public void heed() {
    heeded = true;
  }

  /** Returns whether the command will end by itself. */
  public boolean request() {
    requested.countDown();
    return heeded;
  }

  /** Returns whether a stop was requested within {@code timeout}. */
  public boolean await(Duration timeout) throws InterruptedException {
    return requested.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
  }
}
