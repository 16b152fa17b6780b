package io.tallywatch.models.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Warns once of each setting that some series could not support. It belongs to a provider, not to a
 * model, because {@code auto} builds a model for every trial.
 */
public final class Shortfalls {
  private static final System.Logger LOG = System.getLogger("tallywatch.model");

  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  public void report(String shortfall) {
    if (reported.add(shortfall)) {
      LOG.log(System.Logger.Level.WARNING, shortfall);
    }
  }
}
