package io.tallywatch.app.init;

import io.tallywatch.config.Config;
import io.tallywatch.core.Source;
import io.tallywatch.core.TimeRange;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.JobStatus;
import io.tallywatch.engine.Schedule;
import io.tallywatch.engine.Watch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Scores a config's recent past as its live jobs would have, and writes nothing. */
final class Rehearsal {
  private static final Duration FIT_WINDOW = Duration.ofDays(14);
  private static final Duration ONCE = Duration.ofDays(1_000);

  private Rehearsal() {}

  static Pager run(Config config, Duration since, DoubleConsumer progress)
      throws InterruptedException {
    try (Source source = config.openSource()) {
      Instant end = Instant.now().minus(source.lag());
      TimeRange range = TimeRange.of(end.minus(since), end);
      Pager pager = new Pager(range);
      Engine.Builder builder =
          Engine.builder().source(source).sink(pager).metricFormat(config.metricFormat());
      for (Watch watch : config.watches()) {
        builder.watch(
            watch
                .withScheduler("replay", new Schedule.Backtest(range, FIT_WINDOW, ONCE, true))
                .withOutputs(List.of("anomaly_score")));
      }
      try (Engine engine = builder.build()) {
        engine.start();
        while (!engine.await(Duration.ofMillis(200))) {
          progress.accept(
              engine.status().stream().mapToDouble(JobStatus::progress).average().orElse(0));
        }
      }
      return pager;
    }
  }
}
