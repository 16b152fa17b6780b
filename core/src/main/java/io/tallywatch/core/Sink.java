package io.tallywatch.core;

/**
 * Where scores go. The engine calls one sink from several threads at once.
 *
 * <pre>{@code
 * Sink sink = batch -> {
 *   for (Batch.Entry entry : batch) {
 *     System.out.println(entry.labels() + " " + entry.names().get(0) + "=" + entry.value(0, 0));
 *   }
 * };
 * }</pre>
 */
@FunctionalInterface
public interface Sink extends AutoCloseable {
  /**
   * Stores the batch, and returns only once it is accepted. The batch is reused afterwards.
   *
   * <p>After any exception but {@link PointsRefusedException}, a live job offers the same values
   * again before it scores anything new.
   */
  void write(Batch batch);

  /** Frees connections, files and threads, and makes writes in flight fail. */
  @Override
  default void close() {}
}
