package io.tallywatch.engine;

import static io.tallywatch.engine.FakeSource.noise;
import static io.tallywatch.engine.Fixtures.A;
import static io.tallywatch.engine.Fixtures.B;
import static io.tallywatch.engine.Fixtures.CPU;
import static io.tallywatch.engine.Fixtures.MINUTE;
import static io.tallywatch.engine.Fixtures.ZSCORE;
import static io.tallywatch.engine.Fixtures.each;
import static io.tallywatch.engine.Fixtures.minutes;
import static io.tallywatch.engine.Fixtures.range;
import static io.tallywatch.engine.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.Labels;
import io.tallywatch.engine.Fixtures.Counting;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.Model;
import io.tallywatch.models.Policy;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryRunTest {
  private static final Model ONLINE = new Counting(Lifecycle.ONLINE);
  private static final Model OFFLINE = new Counting(Lifecycle.OFFLINE);

  private final FakeSource source = new FakeSource().with("cpu", A, noise(1));
  private final RecordingSink sink = new RecordingSink();

  @Test
  void backtestSegmentsAreCutBackwardsAndEachIsFittedOnTheWindowBefore() {
    Schedule schedule = new Schedule.Backtest(range(103, 110), minutes(20), minutes(3), true);

    run(source, sink, Watch.of("m", ONLINE, CPU, schedule));

    assertThat(sink.minutes("yhat")).isEqualTo(each(103, 110));
    assertThat(sink.values("yhat")).containsExactly(20., 21., 20., 21., 22., 20., 21., 22.);
  }

  @Test
  void withoutInferenceOnlyFitWindowsStayInsideTheRange() {
    Schedule schedule = new Schedule.Backtest(range(100, 130), minutes(20), minutes(4), false);

    run(source, sink, Watch.of("m", ONLINE, CPU, schedule));

    assertThat(sink.minutes("yhat")).isEqualTo(each(123, 130));
    assertThat(source.reads).allMatch(read -> read.from() >= 100 * MINUTE);
  }

  @Property(seed = "1")
  void aBacktestScoresEachStepOnce(
      @ForAll @IntRange(min = 1, max = 50) int length,
      @ForAll @IntRange(min = 20, max = 900) int fitEverySeconds) {
    RecordingSink scores = new RecordingSink();
    Schedule schedule =
        new Schedule.Backtest(
            range(100, 100 + length), minutes(5), Duration.ofSeconds(fitEverySeconds), true);

    run(source, scores, Watch.of("m", ZSCORE, CPU, schedule));

    assertThat(scores.minutes("anomaly_score")).isEqualTo(each(100, 100 + length));
  }

  @Test
  void aContinuousModelIsNeverReset() {
    Schedule schedule = new Schedule.Backtest(range(101, 104), minutes(20), minutes(1), true);

    run(source, sink, Watch.of("m", new Counting(Lifecycle.CONTINUOUS), CPU, schedule));

    assertThat(sink.values("yhat")).containsExactly(20., 21., 22., 23.);
  }

  @Test
  void overlappingRangesNeverShowAnOnlineModelItsFuture() {
    Schedule schedule = new Schedule.OneOff(range(1, 10), range(8, 11));

    run(
        source,
        sink,
        Watch.of("on", ONLINE, CPU, schedule),
        Watch.of("off", OFFLINE, CPU, schedule));

    assertThat(sink.values("yhat", "model_alias", "on")).containsExactly(7., 8., 9., 10.);
    assertThat(sink.values("yhat", "model_alias", "off")).containsExactly(10., 10., 10., 10.);
    assertThat(source.reads).as("the models share each read").hasSize(2);
  }

  @Test
  void aSeriesUnseenAtFitWaitsOnlyInAnOfflineModel() {
    source.with("cpu", B, time -> time > 10 * MINUTE ? 1.0 : null);
    Schedule schedule = new Schedule.OneOff(range(1, 10), range(11, 12));

    run(
        source,
        sink,
        Watch.of("on", ONLINE, CPU, schedule),
        Watch.of("off", OFFLINE, CPU, schedule));

    assertThat(sink.values("yhat", "host", "b", "model_alias", "on")).containsExactly(0., 1.);
    assertThat(sink.values("yhat", "host", "b", "model_alias", "off")).isEmpty();
  }

  @Test
  void aWindowBeyondTheMemoryBudgetGoesThroughDiskWhole(@TempDir Path parent) {
    FakeSource many = new FakeSource();
    for (int i = 1; i <= 70; i++) {
      double factor = i;
      many.with("cpu", Labels.of("host", "h" + i), time -> factor * time / MINUTE);
    }
    Schedule schedule = new Schedule.OneOff(range(1, 20_000), range(20_001, 20_001));
    Path spool = parent.resolve("spool");

    run(
        Engine.builder()
            .source(many)
            .sink(sink)
            .fitThreads(2)
            .spoolDirectory(spool)
            .watch(Watch.of("m", OFFLINE, CPU, schedule)));

    for (int i = 1; i <= 70; i++) {
      assertThat(sink.values("sum", "host", "h" + i)).containsExactly(i * 20_000. * 20_001 / 2);
    }
    assertThat(spool).as("made for the spool, and left clean").isEmptyDirectory();
  }

  @Test
  void batchesStayBoundedOnALongHistory() {
    run(source, sink, Watch.of("m", ZSCORE, CPU, Schedule.replay(range(1, 200_000))));

    assertThat(sink.points("y")).hasSize(200_000);
    assertThat(sink.largestBatch).isLessThan(210_000);
  }

  @Test
  void anOffsetMovesTheRangeAndThePresentEndsIt() {
    Input input = new Input(CPU, ZoneOffset.UTC, minutes(-2), Policy.DEFAULT);
    Watch watch = Watch.of("m", ONLINE, CPU, Schedule.replay(range(10, 30)));
    Clock now = Clock.fixed(Instant.ofEpochMilli(20 * MINUTE), ZoneOffset.UTC);

    run(
        Engine.builder()
            .source(source)
            .sink(sink)
            .clock(now)
            .watch(watch.withInputs(List.of(input))));

    assertThat(sink.minutes("y")).isEqualTo(each(8, 20));
  }

  @Test
  void aModelThatFailsOnOneSeriesLeavesTheOthersAlone() {
    source.with("cpu", B, time -> time == 3 * MINUTE ? Fixtures.POISON : 1.0);

    List<JobStatus> status =
        run(source, sink, Watch.of("m", ONLINE, CPU, Schedule.replay(range(1, 5))));

    assertThat(sink.minutes("y", "host", "a")).isEqualTo(each(1, 5));
    assertThat(sink.minutes("y", "host", "b")).isEqualTo(each(1, 2));
    assertThat(status.get(0).seriesErrors()).isEqualTo(1);
  }
}
