package io.tallywatch.writer;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Lends each writing thread an encoder. Unlike thread-locals, they go when the sink does. */
final class Pool<T> {
  private final Deque<T> idle = new ConcurrentLinkedDeque<>();
  private final Supplier<T> factory;

  Pool(Supplier<T> factory) {
    this.factory = factory;
  }

  void lend(Consumer<T> borrower) {
    T found = idle.pollFirst();
    T item = found == null ? factory.get() : found;
    try {
      borrower.accept(item);
    } finally {
      idle.addFirst(item);
    }
  }
}
