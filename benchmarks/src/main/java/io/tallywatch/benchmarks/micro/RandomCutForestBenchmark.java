package io.tallywatch.benchmarks.micro;

import com.amazon.randomcutforest.RandomCutForest;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The peer of {@link ScoreBenchmark}: a forest of the size that the quality benchmark uses. */
@State(Scope.Thread)
public class RandomCutForestBenchmark {
  private final double[] values = Fleet.values(0, Fleet.POINTS);
  private final double[] point = new double[1];
  private final RandomCutForest forest =
      RandomCutForest.builder()
          .numberOfTrees(30)
          .shingleSize(8)
          .dimensions(8)
          .internalShinglingEnabled(true)
          .randomSeed(0)
          .build();
  private int next;

  @Benchmark
  public double score() {
    point[0] = values[next];
    next = (next + 1) % values.length;
    double score = forest.getAnomalyScore(point);
    forest.update(point);
    return score;
  }
}
