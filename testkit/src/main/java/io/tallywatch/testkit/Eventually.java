package io.tallywatch.testkit;

import java.time.Duration;

/**
 * Repeats assertions until they hold.
 *
 * <pre>{@code
 * Eventually.holds(() -> assertThat(vm.export("anomaly_score")).hasSize(2));
 * }</pre>
 */
public final class Eventually {
  private Eventually() {}

  /** Assertions that may not hold yet. */
  @FunctionalInterface
  public interface Check {
    void run() throws Exception;
  }

  /** Allows a minute, which only a failing test uses up. */
  public static void holds(Check check) {
    holds(Duration.ofMinutes(1), check);
  }

  /** Runs {@code check} until it throws nothing; past the limit, fails with its last error. */
  public static void holds(Duration limit, Check check) {
    long deadline = System.nanoTime() + limit.toNanos();
    for (long pause = 10; ; pause = Math.min(200, pause * 2)) {
      try {
        check.run();
        return;
      } catch (AssertionError | Exception e) {
        if (e instanceof InterruptedException || System.nanoTime() - deadline > 0) {
          throw new AssertionError("still failing within a limit of " + limit + ": " + e, e);
        }
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AssertionError("interrupted while waiting", e);
      }
    }
  }
}
