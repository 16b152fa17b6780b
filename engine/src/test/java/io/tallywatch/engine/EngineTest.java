package io.tallywatch.engine;

import static io.tallywatch.engine.FakeSource.noise;
import static io.tallywatch.engine.Fixtures.A;
import static io.tallywatch.engine.Fixtures.CPU;
import static io.tallywatch.engine.Fixtures.RAM;
import static io.tallywatch.engine.Fixtures.ZSCORE;
import static io.tallywatch.engine.Fixtures.each;
import static io.tallywatch.engine.Fixtures.minutes;
import static io.tallywatch.engine.Fixtures.range;
import static io.tallywatch.engine.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.engine.Fixtures.Counting;
import io.tallywatch.models.Lifecycle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class EngineTest {
  private static final Schedule ONCE = Schedule.replay(range(1, 3));

  private final FakeSource source = new FakeSource().with("ram", A, noise(1));
  private final RecordingSink sink = new RecordingSink();

  @Test
  void aFailedJobIsThrownByAwaitOnceTheOthersAreDone() {
    Source picky =
        (query, range, receiver) -> {
          if (query.equals(CPU)) {
            throw new TallywatchException(ErrorKind.BAD_QUERY, "no such function");
          }
          source.read(query, range, receiver);
        };

    assertThatThrownBy(
            () ->
                run(
                    picky,
                    sink,
                    Watch.of("m", ZSCORE, CPU, ONCE),
                    Watch.of("m", ZSCORE, RAM, ONCE)))
        .isInstanceOf(TallywatchException.class)
        .hasMessage("no such function");
    assertThat(sink.minutes("y", "for", "ram")).isEqualTo(each(1, 3));
  }

  @Test
  void aStalledQueryHoldsUpNeitherOtherJobsNorClosing() throws InterruptedException {
    Semaphore never = new Semaphore(0);
    CountDownLatch written = new CountDownLatch(1);
    Source stalling =
        new Source() {
          @Override
          public void read(Query query, TimeRange range, Consumer<Series> receiver) {
            if (query.equals(CPU)) {
              never.acquireUninterruptibly();
              throw new TallywatchException(ErrorKind.UNAVAILABLE, "closed");
            }
            source.read(query, range, receiver);
          }

          @Override
          public void close() {
            never.release();
          }
        };
    Schedule live = Schedule.periodic(minutes(1), minutes(30), minutes(60));
    Engine engine =
        Engine.builder()
            .source(stalling)
            .sink(batch -> written.countDown())
            .watch(Watch.of("m", ZSCORE, CPU, live))
            .watch(Watch.of("m", new Counting(Lifecycle.OFFLINE), RAM, live))
            .build();

    engine.start();
    assertThat(written.await(30, TimeUnit.SECONDS)).isTrue();
    assertThat(engine.await(Duration.ZERO)).isFalse();
    engine.close();

    assertThat(engine.await(Duration.ZERO)).isTrue();
    assertThat(engine.status()).map(JobStatus::state).containsOnly(JobStatus.State.STOPPED);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("tallywatch"));
    assertThatThrownBy(engine::start).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void anAliasCannotMeanTwoThings() {
    Watch watch = Watch.of("m", ZSCORE, CPU, ONCE);
    Watch otherQuery = Watch.of("n", ZSCORE, Query.of("cpu", "other", minutes(1)), ONCE);

    assertThatThrownBy(() -> run(source, sink, watch, otherQuery))
        .hasMessageContaining("query 'cpu' is defined in two ways");
    assertThatThrownBy(() -> run(source, sink, watch, watch))
        .hasMessageContaining("model 'm' watches query 'cpu' twice");
  }

  @Test
  void scatteredJobsAreSpreadEvenlyWithinTheirScheduler() {
    List<JobPlan> plans =
        JobPlan.of(
            List.of(
                Watch.of("m", ZSCORE, CPU, ONCE).withInputs(List.of(Input.of(CPU), Input.of(RAM))),
                Watch.of("m", ZSCORE, CPU, ONCE).withScheduler("other", ONCE)));

    assertThat(plans).map(plan -> plan.position(plans)).containsExactly(0., 0.5, 0.);
  }
}
