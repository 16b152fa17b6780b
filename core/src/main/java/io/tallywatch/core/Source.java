package io.tallywatch.core;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * Where series come from. The engine calls one source from several threads at once.
 *
 * <pre>{@code
 * Source source = (query, range, receiver) -> {
 *   Series series = new Series(Labels.of("queue", "orders"));
 *   store.scan(range.from(), range.to(), series::add);
 *   receiver.accept(series);
 * };
 * }</pre>
 */
@FunctionalInterface
public interface Source extends AutoCloseable {
  /**
   * The label that tells apart the results of a query that has several, such as p50 and p99. In
   * outputs it becomes part of the query's name: {@code for="latency__p99"}.
   */
  String FIELD = "__field__";

  /**
   * Hands every series that has points in {@code range} to {@code receiver}, on the calling thread.
   *
   * <p>A series may come in several pieces, oldest first, and a piece is handed over only once it
   * has arrived whole. After an inner retry a piece may come again; receivers skip times that they
   * have seen. The {@link Series} may be reused as soon as the receiver returns. What the receiver
   * throws must pass through unchanged, with no retry.
   *
   * @throws TallywatchException if the range could not be read in full; never pass a failure off as
   *     an empty result
   */
  void read(Query query, TimeRange range, Consumer<Series> receiver);

  /**
   * How far behind the present this source's points are final. Live jobs stay that far back.
   *
   * @throws TallywatchException if finding out takes a server that cannot be reached
   */
  default Duration lag() {
    return Duration.ZERO;
  }

  /** Frees connections and threads, and makes reads in flight fail. */
  @Override
  default void close() {}
}
