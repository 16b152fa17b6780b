package io.tallywatch.engine;

import static io.tallywatch.engine.Cloud.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.Source;
import io.tallywatch.rating.internal.collect.Collector;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** Drives period loops by hand. */
abstract class LoopFixture extends CloudFixture {
  final AtomicLong nanos = new AtomicLong();

  PeriodLoop loop(Tally.Builder builder) {
    TallyPlan plan = builder.plan();
    Source noRanges = (query, range, receiver) -> {};
    Rater rater = new Rater(plan, new Collector(cloud.source(), noRanges, "team", 2));
    return new PeriodLoop(
        plan, rater, new ImportHold(plan.ledger(), false), true, true, nanos::get);
  }

  void runAt(String time, PeriodLoop loop) {
    runAt(at(time), loop);
  }

  /** Sets the clock, and does all that there is to do without letting a pause end. */
  void runAt(Instant time, PeriodLoop loop) {
    cloud.now = time;
    for (int steps = 0; loop.step(); steps++) {
      assertThat(steps).as("steps with no rest").isLessThan(200);
    }
  }
}
