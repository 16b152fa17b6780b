package io.tallywatch.engine;

import static io.tallywatch.engine.FakeSource.noise;
import static io.tallywatch.engine.Fixtures.A;
import static io.tallywatch.engine.Fixtures.CPU;
import static io.tallywatch.engine.Fixtures.MINUTE;
import static io.tallywatch.engine.Fixtures.range;
import static io.tallywatch.engine.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Labels;
import io.tallywatch.core.PointsRefusedException;
import io.tallywatch.core.Sink;
import io.tallywatch.engine.Fixtures.Counting;
import io.tallywatch.models.Lifecycle;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutputSeriesTest {
  private static final Watch WATCH =
      Watch.of("m", new Counting(Lifecycle.ONLINE), CPU, Schedule.replay(range(1, 3)));

  private final FakeSource source = new FakeSource();
  private final RecordingSink sink = new RecordingSink();

  @Test
  void generatedLabelsJoinAndBeatTheInputs() {
    source.with("cpu", Labels.of("__name__", "load", "host", "a", "for", "mine"), noise(1));

    run(source, sink, WATCH.withOutputs(List.of("anomaly_score")));

    assertThat(sink.written.keySet())
        .map(Labels::toString)
        .containsExactly(
            "anomaly_score{for=\"cpu\",host=\"a\",model_alias=\"m\",preset=\"default\","
                + "scheduler_alias=\"default_scheduler\"}");
  }

  @Test
  void templatesShapeNamesAndLabels() {
    source.with("cpu", A, noise(1));
    MetricFormat format =
        new MetricFormat(Map.of("__name__", "tw_$QUERY_KEY_$VAR", "kind", "$VAR"), "ui");

    run(Engine.builder().source(source).sink(sink).metricFormat(format).watch(WATCH));

    assertThat(sink.values("tw_cpu_yhat", "kind", "yhat", "preset", "ui"))
        .containsExactly(0., 1., 2.);
    assertThat(sink.values("tw_cpu_yhat_upper", "kind", "yhat_upper")).containsExactly(1., 2., 3.);
  }

  @Test
  void theScoreIsAlwaysWrittenAndForecastsFollowTheirBase() {
    assertThat(WATCH.withOutputs(List.of("yhat_upper", "sum")).writtenOutputs())
        .containsExactly("anomaly_score", "yhat_upper", "yhat_upper_1h", "sum");
    assertThatThrownBy(() -> WATCH.withOutputs(List.of("yhat_uper")))
        .hasMessageContaining("did you mean 'yhat_upper'");
  }

  @Test
  void seriesThatDifferOnlyInNameAreReportedAndNotMixed() {
    source.with("cpu", A, time -> 1.0);
    source.with("cpu", Labels.of("__name__", "other", "host", "a"), time -> 2.0);

    List<JobStatus> status = run(source, sink, WATCH);

    assertThat(sink.values("y")).containsExactly(1., 1., 1.);
    assertThat(status.get(0).seriesErrors()).isEqualTo(1);
  }

  @Test
  void valuesThatAreNotFiniteAreNeitherLearnedNorWritten() {
    source.with("cpu", A, time -> time == 2 * MINUTE ? Double.POSITIVE_INFINITY : 1.0);

    List<JobStatus> status = run(source, sink, WATCH);

    assertThat(sink.minutes("anomaly_score")).containsExactly(1L, 3L);
    assertThat(sink.values("yhat")).containsExactly(0., 1.);
    assertThat(status.get(0).pointsScored()).isEqualTo(2);
  }

  @Test
  void refusedPointsAreCountedAndTheJobGoesOn() {
    source.with("cpu", A, noise(1));
    Sink refusing =
        batch -> {
          throw new PointsRefusedException(2, "too old");
        };

    JobStatus status = run(source, refusing, WATCH.withOutputs(List.of("y"))).get(0);

    assertThat(status.state()).isEqualTo(JobStatus.State.DONE);
    assertThat(status.valuesRefused()).isEqualTo(2);
    assertThat(status.valuesWritten()).isEqualTo(4);
  }
}
