package io.tallywatch.engine;

import io.tallywatch.rating.internal.store.LedgerStore;

/** Keeps rating back until CloudKitty's prices are in the ledger: it would bill at zero. */
final class ImportHold {
  static final String REASON =
      "nothing is rated yet: the database holds CloudKitty's tables or an unfinished import. Run"
          + " 'tallywatch import cloudkitty', or set start_fresh to true under [tallywatch] or"
          + " rating: to begin with no rules and no history";

  private final LedgerStore ledger;
  private volatile boolean released;

  ImportHold(LedgerStore ledger, boolean startsFresh) {
    this.ledger = ledger;
    released = startsFresh;
  }

  boolean holds() {
    if (!released && !ledger.imports().isAwaited()) {
      released = true;
    }
    return !released;
  }
}
