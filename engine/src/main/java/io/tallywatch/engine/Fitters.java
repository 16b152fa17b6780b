package io.tallywatch.engine;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that fit offline and group models, and help the others. They start when first needed.
 */
final class Fitters implements Executor {
  private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
  private final ThreadPoolExecutor pool;

  Fitters(int count) {
    // With a queue that is never full, the core size alone decides.
    pool =
        new ThreadPoolExecutor(
            count,
            Integer.MAX_VALUE,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            this::newThread);
  }

  @Override
  public void execute(Runnable fit) {
    pool.execute(fit);
  }

  void resize(int count) {
    pool.setCorePoolSize(count);
  }

  void shutdown() {
    pool.shutdown();
  }

  Iterable<Thread> threads() {
    return threads;
  }

  private Thread newThread(Runnable work) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(work, "tallywatch fitter");
    threads.add(thread);
    return thread;
  }
}
