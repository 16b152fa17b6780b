package io.tallywatch.rating.internal.analysis;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Periods in a row whose bill may not be what was really used.
 *
 * @param type empty if it is about the whole period
 * @param missing roughly what the usual usage would have cost, where usage is absent
 */
public record Flag(
    String scope,
    String type,
    Kind kind,
    Instant begin,
    Instant end,
    int periods,
    String detail,
    @Nullable BigDecimal missing) {
  /** What is wrong. */
  public enum Kind {
    GAP,
    RESET,
    QUIET,
    UNPRICED,
    NOT_RATED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
