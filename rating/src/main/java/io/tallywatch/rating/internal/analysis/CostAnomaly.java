package io.tallywatch.rating.internal.analysis;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A stretch in which a scope's usage of one type cost more than expected.
 *
 * @param kind {@code surge} if it came at once, else {@code rise}
 * @param expected what the usual usage would have cost, by the same rules at the same times
 * @param excess {@code actual} less {@code expected}
 * @param estimated the part of {@code actual} that is not rated yet
 * @param resources those with the most excess
 * @param chart cost by slot, with as much time before the anomaly as it has lasted, or two days
 */
public record CostAnomaly(
    String scope,
    String type,
    String kind,
    Instant begin,
    Instant end,
    boolean ongoing,
    BigDecimal actual,
    BigDecimal expected,
    BigDecimal excess,
    BigDecimal estimated,
    String currency,
    List<Culprit> resources,
    List<Slot> chart) {
  /** A resource's part in the excess. */
  public record Culprit(Map<String, String> labels, BigDecimal excess) {}

  /** What a whole slot costs at this rate, at the latest prices. */
  public record Slot(Instant time, double actual, double expected) {}
}
