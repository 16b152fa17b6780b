package io.tallywatch.rating.internal.store;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.rating.ledger.Replaced;
import java.time.Instant;
import java.util.List;

/**
 * A ledger with the means to write to it. Whenever {@link Scope#next} comes to lie in a stored
 * period, the same transaction moves it past. No method changes the entries of a closed month, but
 * for {@link #expire}; see {@link Closings}.
 */
public interface LedgerStore extends Ledger {
  static LedgerStore of(Ledger ledger) {
    if (ledger instanceof LedgerStore store) {
      return store;
    }
    throw new TallywatchException(
        ErrorKind.BAD_CONFIG, "tallywatch writes only to its own ledgers; open one with Ledgers");
  }

  RuleLog rules();

  Progress progress();

  Marks marks();

  Closings closings();

  Imports imports();

  /** The doubts about the scope's periods that begin in the range, oldest first. */
  List<Doubt> doubts(String scope, Period range);

  /** Keeps a text for good, and returns an id that depends on the text alone. */
  String keep(String document);

  /**
   * Stores each period whose scope is active and goes on exactly there, unless it overlaps.
   *
   * @return those that were stored
   */
  List<RatedPeriod> advance(List<RatedPeriod> periods);

  /**
   * Stores each period that overlaps none. The scopes must have been added.
   *
   * @return those that were stored
   */
  List<RatedPeriod> fill(List<RatedPeriod> periods);

  /**
   * As {@link #fill}, but a stored period with the same begin and end gives way, and its totals are
   * kept as {@link Replaced}.
   */
  List<RatedPeriod> replace(List<RatedPeriod> periods, String reason);

  /**
   * Replaces a period and moves the task past it, in one transaction.
   *
   * @return false, having changed nothing, if the stored task has moved on from {@code task}
   */
  boolean reprocess(Task task, RatedPeriod period);

  /** Stores entries as they are, all or none. */
  void post(List<Entry> entries);

  /**
   * Deletes some of the whole periods, posted entries and replaced totals that end by {@code
   * cutoff}. Rules, scopes and their progress stay.
   *
   * @return false if there was nothing left to delete
   */
  boolean expire(Instant cutoff);
}
