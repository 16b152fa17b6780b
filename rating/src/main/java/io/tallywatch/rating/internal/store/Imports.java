package io.tallywatch.rating.internal.store;

import io.tallywatch.rating.ledger.Entry;
import java.util.List;
import java.util.Map;

/** How far a copy of CloudKitty's books has come. */
public interface Imports {
  /**
   * Whether rating now could bill at the wrong prices: an import has begun and not ended, or the
   * database is CloudKitty's and nothing was imported or rated.
   */
  boolean isAwaited();

  /** Changes nothing once an import has ended. */
  void begin();

  void end();

  /** What {@link #store} has noted, by scope. */
  Map<String, String> reached();

  /**
   * In one transaction: replaces the periods, posts the loose entries, and notes the progress.
   *
   * @return the periods that were stored; the others overlap one with other bounds
   */
  List<RatedPeriod> store(
      List<RatedPeriod> periods, List<Entry> loose, Map<String, String> reached);
}
