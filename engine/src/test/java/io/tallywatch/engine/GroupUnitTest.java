package io.tallywatch.engine;

import static io.tallywatch.engine.Fixtures.CPU;
import static io.tallywatch.engine.Fixtures.MINUTE;
import static io.tallywatch.engine.Fixtures.RAM;
import static io.tallywatch.engine.Fixtures.ZSCORE;
import static io.tallywatch.engine.Fixtures.minutes;
import static io.tallywatch.engine.Fixtures.range;
import static io.tallywatch.engine.Fixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.engine.Fixtures.Together;
import io.tallywatch.models.GroupModel.Kind;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.Policy;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupUnitTest {
  private static final Schedule SCHEDULE = new Schedule.OneOff(range(1, 10), range(11, 13));
  private static final Watch JOINT =
      Watch.of("m", new Together(Kind.JOINT, Lifecycle.ONLINE), CPU, SCHEDULE)
          .withInputs(List.of(Input.of(RAM), Input.of(CPU)))
          .withGroupBy(List.of("host"));

  private final FakeSource source =
      new FakeSource()
          .with("cpu", Labels.of("host", "a", "dc", "x", "mode", "user"), time -> 1.0)
          .with("ram", Labels.of("host", "a", "dc", "x"), time -> 3.0)
          .with("cpu", Labels.of("host", "b"), time -> 10.0)
          .with("ram", Labels.of("host", "b"), time -> time == 12 * MINUTE ? null : 30.0);
  private final RecordingSink sink = new RecordingSink();

  @Test
  void eachGroupGetsOneScoreUnderTheLabelsItsChannelsShare() {
    List<JobStatus> jobs = run(source, sink, JOINT, Watch.of("z", ZSCORE, RAM, SCHEDULE));

    assertThat(jobs).hasSize(1);
    assertThat(sink.written.keySet())
        .filteredOn(labels -> labels.get("model_alias").equals("m"))
        .map(
            labels ->
                labels.get("__name__")
                    + " "
                    + labels.get("for")
                    + " "
                    + labels.get("dc")
                    + labels.get("mode"))
        .containsExactlyInAnyOrder("anomaly_score cpu,ram x", "anomaly_score cpu,ram ");
    assertThat(sink.values("anomaly_score", "model_alias", "m", "host", "a"))
        .containsExactly(10., 11., 12.);
  }

  @Test
  void aTimeWithOtherChannelsThanTheFittedOnesIsSkipped() {
    source.with(
        "cpu", Labels.of("host", "a", "mode", "new"), time -> time == 13 * MINUTE ? 1.0 : null);

    run(source, sink, JOINT);

    assertThat(sink.minutes("anomaly_score", "host", "a")).containsExactly(11L, 12L);
    assertThat(sink.minutes("anomaly_score", "host", "b")).containsExactly(11L, 13L);
  }

  @Test
  void channelsGetTheirBandsOnRequest() {
    run(source, sink, JOINT.withOutputs(List.of("y", "yhat")));

    assertThat(sink.values("y", "for", "ram", "host", "a")).containsExactly(3., 3., 3.);
    assertThat(sink.values("yhat", "for", "cpu", "mode", "user")).containsExactly(2., 2., 2.);
  }

  @Test
  void aChannelOutsideItsDataRangeRaisesTheJointScore() {
    Policy strict = Policy.DEFAULT.withDataRange(new Policy.Range(0, 20)).withOutsideScore(50);

    run(source, sink, JOINT.withInputs(List.of(Input.of(CPU), Input.of(RAM).withPolicy(strict))));

    assertThat(sink.values("anomaly_score", "host", "a")).containsExactly(10., 11., 12.);
    assertThat(sink.values("anomaly_score", "host", "b")).containsExactly(50., 50.);
  }

  @Test
  void peersEachGetAScoreAndMayJoinAtAnyTime() {
    source.with("cpu", Labels.of("host", "c"), time -> time == 13 * MINUTE ? 1.0 : null);

    run(source, sink, Watch.of("m", new Together(Kind.PEERS, Lifecycle.ONLINE), CPU, SCHEDULE));

    assertThat(sink.values("anomaly_score", "host", "b")).containsExactly(4.5, 4.5, 6.);
    assertThat(sink.values("anomaly_score", "host", "c")).containsExactly(3.);
  }

  @Test
  void joinedQueriesMustShareTheirStep() {
    Input slow = Input.of(Query.of("disk", "disk", minutes(5)));

    assertThatThrownBy(() -> JOINT.withInputs(List.of(Input.of(CPU), slow)))
        .hasMessageContaining("must share step and tenant_id, but 'cpu' and 'disk' differ");
  }
}
