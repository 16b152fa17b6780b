package io.tallywatch.app.explore;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ThinnedTest {
  private static final int POINTS = 5000;

  @Property(seed = "1", tries = 40)
  void thinningKeepsSpikesAndCountsWithinItsBudget(
      @ForAll long seed,
      @ForAll @IntRange(min = 60, max = 3000) int budget,
      @ForAll @IntRange(min = 9, max = 900) int shown) {
    Random random = new Random(seed);
    double[] values =
        random.doubles(POINTS).map(value -> value < 0.02 ? Double.NaN : value).toArray();
    double[] scores = random.doubles(POINTS).map(value -> Math.rint(value * 40) / 20).toArray();
    values[random.nextInt(POINTS / 2)] = 50;
    values[random.nextInt(POINTS / 2, POINTS)] = -50;
    scores[random.nextInt(POINTS)] = 99;
    Scores sink = new Scores(Duration.ofMinutes(1), 1.25, budget, labels -> true);
    for (int from = 0; from < POINTS; from += 250) {
      Batch batch = new Batch();
      Batch.Entry entry =
          batch.add(Labels.of("id", "a", "for", "q"), List.of("anomaly_score", "y"), 250);
      for (int i = 0; i < 250; i++) {
        entry.setTime(i, (from + i) * 60_000L);
        entry.setValue(0, i, scores[from + i]);
        entry.setValue(1, i, values[from + i]);
      }
      sink.write(batch);
    }

    Thinned kept = sink.finish().series().get(0);
    Thinned page = kept.upTo(shown);

    assertThat(kept.size()).isLessThanOrEqualTo(budget);
    assertThat(page.size()).isLessThanOrEqualTo(shown);
    assertThat(IntStream.range(0, page.size()).mapToObj(row -> page.value(0, row)))
        .contains(50.0, -50.0);
    assertThat(IntStream.range(0, page.size()).mapToObj(row -> page.value(4, row))).contains(99.0);
    assertThat(IntStream.range(0, page.size()).mapToObj(page::time))
        .isSorted()
        .doesNotHaveDuplicates();
    for (double threshold : new double[] {0, 0.3, 1.1, 1.25, 10}) {
      assertThat(kept.anomalies(threshold))
          .isEqualTo(DoubleStream.of(scores).filter(score -> score > threshold).count());
    }
  }
}
