package io.tallywatch.app.wire;

import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Lets a few costly requests run at once, so that a crowd or slow readers cannot take the heap or
 * the ledger's connections from the period loop.
 */
public final class Turns {
  private static final int WAIT_SECONDS = 30;

  private final Semaphore free;

  public Turns(int atOnce) {
    free = new Semaphore(atOnce, true);
  }

  public Router.Handler limit(Router.Handler handler) {
    return call -> {
      if (!await()) {
        throw new ApiException(
            503,
            "other reports kept the ledger busy for %d s; try again".formatted(WAIT_SECONDS),
            Map.of("Retry-After", "10"));
      }
      try {
        handler.handle(call);
      } finally {
        free.release();
      }
    };
  }

  private boolean await() {
    try {
      return free.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
