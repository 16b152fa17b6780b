package io.tallywatch.engine;

import io.tallywatch.core.TallywatchException;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a pass's slow pieces over the job's thread and the fitters, and hands the results back on
 * the job's thread in the order in which the pieces came. Quick pieces are not worth waking a
 * thread for, and stay where they are.
 */
final class Lanes {
  /** Shorter pieces are not even timed. */
  static final int LONG_PIECE = 64;

  private static final long WORTH_NANOS = 250_000;
  private static final long MAX_BYTES = 4 << 20;

  private final Executor helpers;
  private final Deque<Task> open = new ArrayDeque<>();
  private long openBytes;
  private long nanosPerPoint;
  private long lastNanosPerPoint;

  private static final class Task implements Runnable {
    final Object series;
    final int points;
    final long bytes;
    final Runnable then;
    final CompletableFuture<Long> nanos = new CompletableFuture<>();

    /** Whoever takes it out runs it. */
    final AtomicReference<@Nullable Runnable> work;

    Task(Object series, int points, long bytes, Runnable work, Runnable then) {
      this.series = series;
      this.points = points;
      this.bytes = bytes;
      this.work = new AtomicReference<>(work);
      this.then = then;
    }

    @Override
    public void run() {
      Runnable mine = work.getAndSet(null);
      if (mine != null) {
        long began = System.nanoTime();
        try {
          mine.run();
          nanos.complete(System.nanoTime() - began);
        } catch (RuntimeException | Error e) {
          nanos.completeExceptionally(e);
        }
      }
    }
  }

  Lanes(Executor helpers) {
    this.helpers = helpers;
  }

  /** Comes before any look at the series' state. */
  void settle(Object series) {
    if (!open.isEmpty() && open.stream().anyMatch(task -> task.series.equals(series))) {
      drain();
    }
  }

  /** Whether a piece that takes this much memory is for {@link #add}, and not for {@link #run}. */
  boolean wants(int points, long bytes) {
    return points * nanosPerPoint >= WORTH_NANOS && bytes <= MAX_BYTES / 2;
  }

  /** Works on a piece here and now. */
  void run(int points, Runnable work) {
    drain();
    long began = System.nanoTime();
    work.run();
    took(System.nanoTime() - began, points);
  }

  /**
   * Has any thread do {@code work}, which may touch this series alone. {@code then} runs on this
   * thread, in a later call.
   */
  void add(Object series, int points, long bytes, Runnable work, Runnable then) {
    Task task = new Task(series, points, bytes, work, then);
    open.add(task);
    openBytes += bytes;
    // A pool that is busy for long must not keep finished pieces alive.
    WeakReference<Task> offer = new WeakReference<>(task);
    try {
      helpers.execute(() -> Optional.ofNullable(offer.get()).ifPresent(Task::run));
    } catch (RejectedExecutionException closing) {
      task.run();
    }
    while (!open.isEmpty() && (openBytes > MAX_BYTES || open.element().nanos.isDone())) {
      finishOldest();
    }
  }

  /** Ends every piece. */
  void drain() {
    while (!open.isEmpty()) {
      finishOldest();
    }
  }

  /** Ends every piece of a pass that has failed already, so that a further failure adds nothing. */
  void close() {
    while (!open.isEmpty()) {
      try {
        finishOldest();
      } catch (TallywatchException ignored) {
        // The first failure is on its way to the caller.
      }
    }
  }

  private void finishOldest() {
    Task oldest = open.element();
    for (Iterator<Task> each = open.iterator(); each.hasNext() && !oldest.nanos.isDone(); ) {
      each.next().run();
    }
    open.remove();
    openBytes -= oldest.bytes;
    took(Workbench.join(oldest.nanos), oldest.points);
    oldest.then.run();
  }

  /** Goes by the quicker of the last two, since one may have lost its processor for a while. */
  private void took(long nanos, int points) {
    nanosPerPoint = Math.min(lastNanosPerPoint, nanos / points);
    lastNanosPerPoint = nanos / points;
  }
}
