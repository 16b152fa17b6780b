package io.tallywatch.benchmarks.micro;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Models;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.time.Duration;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Scores and learns one endless series with a model's default settings. */
@State(Scope.Thread)
@OperationsPerInvocation(Fleet.POINTS)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls setUp.
public class ScoreBenchmark {
  @Param({
    "adaptive",
    "zscore_online",
    "mad_online",
    "rolling_quantile",
    "quantile_online",
    "std",
    "temporal_envelope"
  })
  public String model;

  private final double[] values = Fleet.values(0, Fleet.POINTS);
  private SeriesScorer scorer;
  private Estimate estimate;
  private long point;

  @Setup
  public void setUp() {
    SeriesModel built = (SeriesModel) Models.load().create(model, Map.of());
    scorer = new SeriesScorer(built, Context.of(Duration.ofMillis(Fleet.STEP)));
    estimate = new Estimate(built);
  }

  @Benchmark
  public double score() {
    double sum = 0;
    for (double value : values) {
      scorer.score(Fleet.time(point++), value, estimate);
      sum += estimate.score();
    }
    return sum;
  }
}
