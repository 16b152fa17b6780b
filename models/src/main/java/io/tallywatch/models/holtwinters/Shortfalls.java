package io.tallywatch.models.holtwinters;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Warns of each setting that some series could not support: once, however many series there are.
 */
final class Shortfalls {
  private static final System.Logger LOG = System.getLogger("tallywatch.model");

  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  void report(String shortfall) {
    if (reported.add(shortfall)) {
      LOG.log(System.Logger.Level.WARNING, "holtwinters: on at least one series, " + shortfall);
    }
  }
}
