package io.tallywatch.config;

import io.tallywatch.core.internal.Internal;
import java.util.Locale;

/**
 * This process's place among those that share a config.
 *
 * @param index from 0 to {@code count - 1}
 * @param copies on how many shards each part runs
 * @param totalParts how many parts the config is cut into
 * @param ownParts how many of them run here
 */
@Internal
public record Shard(
    int count,
    int index,
    int copies,
    Split split,
    Placement placement,
    int totalParts,
    int ownParts) {

  /** What makes one part. */
  public enum Split {
    /** A scheduler, model and query. */
    COMPLETE,
    SCHEDULERS,
    MODELS,
    QUERIES,
    /** One of the reader's selectors, with the whole config. */
    EXTRA_FILTERS,
    /** A share of every query's series, with the whole config. */
    SERIES
  }

  /** How parts are given to shards. */
  public enum Placement {
    /** In turn, by their sorted names. */
    ROUND_ROBIN,
    /** By a hash of each name, so that no part's place depends on the others. */
    RENDEZVOUS
  }

  /** Such as "shard 1 of 3 (numbered from 0), split by models: runs 2 of 7 parts". */
  @Override
  public String toString() {
    return "shard %d of %d (numbered from 0), split by %s%s: runs %d of %d %s"
        .formatted(
            index,
            count,
            split.name().toLowerCase(Locale.ROOT),
            copies == 1 ? "" : " in %d copies".formatted(copies),
            ownParts,
            totalParts,
            totalParts == 1 ? "part" : "parts");
  }
}
