package io.tallywatch.engine;

import static io.tallywatch.engine.FakeSource.noise;
import static io.tallywatch.engine.Fixtures.A;
import static io.tallywatch.engine.Fixtures.B;
import static io.tallywatch.engine.Fixtures.CPU;
import static io.tallywatch.engine.Fixtures.MINUTE;
import static io.tallywatch.engine.Fixtures.ZSCORE;
import static io.tallywatch.engine.Fixtures.minutes;
import static io.tallywatch.engine.Fixtures.range;
import static io.tallywatch.engine.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.engine.Fixtures.Counting;
import io.tallywatch.engine.Fixtures.Together;
import io.tallywatch.models.Context;
import io.tallywatch.models.GroupModel.Kind;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplayTest {
  private static Series series(Labels labels, int points) {
    Series series = new Series(labels);
    for (long minute = 1; minute <= points; minute++) {
      series.add(minute * MINUTE, noise(1).apply(minute * MINUTE));
    }
    return series;
  }

  private static List<Score> rows(Replay replay, Series... series) {
    List<Score> rows = new ArrayList<>();
    replay.run(
        List.of(series),
        scored -> IntStream.range(0, scored.size()).mapToObj(scored::get).forEach(rows::add));
    return rows;
  }

  @Test
  void replayPushingAndAnEngineGiveTheSameNumbers() {
    RecordingSink sink = new RecordingSink();
    run(
        new FakeSource().with("cpu", A, noise(1)),
        sink,
        Watch.of("m", ZSCORE, CPU, Schedule.replay(range(1, 300))));
    Scorer scorer = new Scorer(ZSCORE, Context.of(minutes(1)));

    List<Score> replayed = rows(Replay.of(ZSCORE), series(A, 300));

    assertThat(replayed).anyMatch(Score::isAnomalous);
    assertThat(replayed).map(Score::score).isEqualTo(sink.values("anomaly_score"));
    for (Score row : replayed) {
      assertThat(scorer.push(A, Instant.ofEpochMilli(row.time()), row.y())).isEqualTo(row);
    }
  }

  @Test
  void everyRowComesBackEvenIfItRepeatsATimeOrHasNoValue() {
    Series series = series(A, 3);
    series.add(3 * MINUTE, 5);
    series.add(9 * MINUTE, Double.NaN);

    assertThat(rows(Replay.of(ZSCORE), series))
        .hasSize(5)
        .map(Score::reason)
        .endsWith(Reason.WARMING_UP, Reason.NO_VALUE);
  }

  @Test
  void anOfflineModelFitsOnTheLeadingWindowAndThenOnTheTrailingOne() {
    Series series = new Series(A);
    IntStream.of(1, 2, 3, 4, 6, 7, 20).forEach(minute -> series.add(minute * MINUTE, 1));
    Replay replay = Replay.of(new Counting(Lifecycle.OFFLINE)).withFitWindow(minutes(3));

    assertThat(rows(replay, series))
        .map(Score::warmupLeft)
        .containsExactly(3L, 2L, 1L, 0L, 0L, 0L, 0L);
    assertThat(rows(replay.withFitEvery(minutes(2)), series))
        .map(Score::yhat)
        .containsExactly(Double.NaN, Double.NaN, Double.NaN, 3., 2., 2., Double.NaN);
  }

  @Test
  void aJointModelGivesOneResultForItsGroup() {
    Replay replay = Replay.of(new Together(Kind.JOINT, Lifecycle.ONLINE));

    assertThat(rows(replay, series(A, 3), series(B, 3)))
        .map(Score::score)
        .containsExactly(0., 1., 2.);
  }

  @Test
  void seriesCanBePushedFromManyThreads() {
    Scorer scorer = new Scorer(new Counting(Lifecycle.ONLINE), Context.of(minutes(1)));

    List<Double> counts =
        IntStream.range(0, 10_000)
            .parallel()
            .mapToObj(i -> scorer.push(i % 2 == 0 ? A : B, Instant.EPOCH, 1).yhat())
            .toList();

    assertThat(counts.stream().distinct()).hasSize(5_000);
    assertThatThrownBy(() -> scorer.push(A, Instant.EPOCH.minusSeconds(1), 1))
        .hasMessageContaining("oldest first");
    scorer.forget(A);
    assertThat(scorer.push(A, Instant.EPOCH, 1).yhat()).isZero();
  }
}
