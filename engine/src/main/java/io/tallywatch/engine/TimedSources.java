package io.tallywatch.engine;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.core.VectorSource;
import io.tallywatch.models.internal.Scalars;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Gives up on a query that takes too long, or whose caller is interrupted, whatever the source. */
final class TimedSources implements VectorSource, Source {
  private final VectorSource vectors;
  private final Source ranges;
  private final Duration timeout;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final ExecutorService pool = Executors.newCachedThreadPool(this::newThread);

  /** Keeps a query that was given up from reaching its receiver. */
  private static final class Gate {
    private boolean shut;

    synchronized <A, B> void pass(BiConsumer<A, B> receiver, A first, B second) {
      if (shut) {
        throw new CancellationException();
      }
      receiver.accept(first, second);
    }

    synchronized void shut() {
      shut = true;
    }
  }

  TimedSources(VectorSource vectors, Source ranges, Duration timeout) {
    this.vectors = vectors;
    this.ranges = ranges;
    this.timeout = timeout;
  }

  @Override
  public void query(String expression, Instant time, BiConsumer<Labels, String> receiver) {
    run(
        gate ->
            vectors.query(expression, time, (labels, value) -> gate.pass(receiver, labels, value)));
  }

  @Override
  public void read(Query query, TimeRange range, Consumer<Series> receiver) {
    run(gate -> ranges.read(query, range, series -> gate.pass(Consumer::accept, receiver, series)));
  }

  private void run(Consumer<Gate> query) {
    Gate gate = new Gate();
    Future<?> answer = pool.submit(() -> query.accept(gate));
    try {
      answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : Engine.fatal(Objects.requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw new TallywatchException(
          ErrorKind.UNAVAILABLE,
          "a query had no answer after %s; check the datasource, or raise collector_request_timeout"
              .formatted(Scalars.format(timeout)),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TallywatchException(ErrorKind.UNAVAILABLE, "a query was interrupted", e);
    } finally {
      gate.shut();
      answer.cancel(true);
    }
  }

  private Thread newThread(Runnable work) {
    threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(work, "tallywatch query");
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  /** Ends its threads, and leaves the sources open. */
  @Override
  public void close() {
    pool.shutdownNow();
    Engine.join(threads);
  }
}
