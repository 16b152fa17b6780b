package io.tallywatch.benchmarks.paging;

import io.tallywatch.models.Policy;
import io.tallywatch.models.Policy.Direction;

/**
 * What each instance of the generated fleet reports, with a policy of the kind that init writes.
 */
enum Signal {
  REQUESTS(Direction.BOTH, 1),
  ERRORS(Direction.ABOVE_EXPECTED, 0.01),
  LATENCY(Direction.ABOVE_EXPECTED, 0.05),
  CPU(Direction.ABOVE_EXPECTED, 0.1),
  MEMORY(Direction.ABOVE_EXPECTED, 0.05),
  RECEIVED(Direction.BOTH, 1e6),
  SENT(Direction.BOTH, 1e6),
  DISK(Direction.ABOVE_EXPECTED, 0.2),
  QUEUE(Direction.ABOVE_EXPECTED, 5),
  CONNECTIONS(Direction.BOTH, 10);

  private static final double LEAST_PERCENT = 15;

  private final Direction direction;
  private final double least;

  Signal(Direction direction, double least) {
    this.direction = direction;
    this.least = least;
  }

  Policy policy() {
    return Policy.DEFAULT
        .withDirection(direction)
        .withMinDeviation(Policy.Sides.both(least))
        .withMinRelativeDeviation(Policy.Sides.both(LEAST_PERCENT));
  }
}
