package io.tallywatch.engine;

import io.tallywatch.core.Exchange;
import io.tallywatch.rating.ledger.Entry;
import java.util.List;

/**
 * Hears what an {@link Engine} or a {@link Tally} does, for metrics, traces and usage logs.
 *
 * <pre>{@code
 * Observer timings = new Observer() {
 *   public Span begin(Stage stage) {
 *     return outcome -> System.out.println(stage.kind() + " took " + outcome.elapsed());
 *   }
 * };
 * }</pre>
 *
 * <p>It is called on the threads that do the work, several at once, so it must not block. What it
 * throws is logged, and changes no score and no bill.
 */
public interface Observer {
  /** Hears nothing. */
  Observer NONE = new Observer() {};

  /**
   * A stage begins. Its span ends exactly once, on the same thread, and after the spans that began
   * inside it. A fit holds reads. A score holds reads and writes, and since replies are streamed, a
   * read may hold writes too. A rate holds collects.
   */
  default Span begin(Stage stage) {
    return Span.NONE;
  }

  /**
   * The ledger has committed this entry. It comes inside the span of its rate, and not at all if
   * the process dies first.
   *
   * @param redone whether a redo or a reprocessing task stored it, in place of whatever the scope
   *     had for that period
   */
  default void rated(Entry entry, boolean redone) {}

  /** A periodic job has scored a point above 1. It comes before the sink has it. */
  default void flagged(Flagged point) {}

  /** Tells each of them in turn, whatever the others throw. Spans end in the reverse order. */
  static Observer all(List<? extends Observer> observers) {
    return Observers.of(observers);
  }

  /** A stage in progress. */
  @FunctionalInterface
  interface Span {
    /** Hears nothing. */
    Span NONE = outcome -> {};

    /** A request of this read or write has ended. */
    default void exchanged(Exchange exchange) {}

    void end(Outcome outcome);
  }
}
