package io.tallywatch.writer;

import static io.tallywatch.writer.Samples.STEP;
import static io.tallywatch.writer.Samples.batch;
import static io.tallywatch.writer.Samples.many;
import static io.tallywatch.writer.Samples.minutesAgo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.core.PointsRefusedException;
import io.tallywatch.core.Sink;
import io.tallywatch.testkit.Prometheus;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RemoteWriteSinkTest {
  @AutoClose
  private static final Prometheus PROMETHEUS =
      Prometheus.start(Prometheus.STOCK, Prometheus.RECEIVER);

  @AutoClose private final Sink sink = new RemoteWriteSink(PROMETHEUS.url());
  private final long start = minutesAgo(10);

  @Test
  void awkwardLabelsSurviveAndOnlyNonFiniteValuesAreLeftOut() {
    sink.write(Samples.withGaps("gaps", start));

    assertThat(PROMETHEUS.export("{__name__=~'gaps.*'}"))
        .isEqualTo(Samples.storedWithGaps("gaps", start));
  }

  @Test
  void victoriaMetricsTakesTheSameRequest() {
    try (VictoriaMetrics vm = VictoriaMetrics.startWithDefaults();
        Sink toVm = new RemoteWriteSink(vm.url())) {
      toVm.write(Samples.withGaps("gaps", start));

      assertThat(vm.export("{__name__=~'gaps.*'}"))
          .isEqualTo(Samples.storedWithGaps("gaps", start));
    }
  }

  @Test
  void batchOverTheServersRequestLimitArrivesWhole() {
    Batch batch = new Batch();
    for (int i = 0; i < 10_000; i++) {
      Labels labels = Labels.of("i", Integer.toString(i), "pad", "x".repeat(1000));
      Samples.add(batch, List.of("big"), labels, start, new double[] {1});
    }
    try (VictoriaMetrics vm = VictoriaMetrics.start("-maxInsertRequestSize=7MB");
        Sink toVm = new RemoteWriteSink(vm.url())) {
      toVm.write(batch);

      assertThat(vm.export("big")).hasSize(10_000);
    }
  }

  @Test
  void badSeriesCostOnlyTheirOwnPoints() {
    sink.write(batch("clash", Labels.of("i", "0"), start + 9 * STEP, 9));
    sink.write(batch("clash", Labels.of("i", "617"), start + STEP, 9));

    assertRefused(sink, many("clash", 1000, start, 1, 2, 3), 3 + 2, "out of order");

    assertThat(PROMETHEUS.export("clash{i!~'0|617'}"))
        .hasSize(998)
        .allSatisfy(series -> assertThat(series.values()).containsExactly(1.0, 2.0, 3.0));
    assertThat(PROMETHEUS.export("clash{i='617'}").get(0).values()).containsExactly(9.0, 3.0);
  }

  @Test
  void resendOfStoredPointsStillDeliversTheNewOnes() {
    sink.write(many("again", 300, start, 1, 2, 3));

    // A repeat of a series' newest sample is accepted, so two of each three are refused.
    assertRefused(sink, many("again", 300, start, 1, 2, 3, 4, 5), 600, "stored before");

    assertThat(PROMETHEUS.export("again"))
        .hasSize(300)
        .allSatisfy(series -> assertThat(series.values()).containsExactly(1.0, 2.0, 3.0, 4.0, 5.0));
  }

  @Test
  void tooOldPointsDoNotTakeRecentOnesWithThem() {
    sink.write(batch("present", Labels.EMPTY, start, 1));
    Batch batch = many("old", 20, minutesAgo(300), new double[100]);
    Samples.add(batch, List.of("old"), Labels.of("i", "0"), start, new double[] {7, 8});

    assertRefused(sink, batch, 2000, "out_of_order_time_window");

    assertThat(PROMETHEUS.export("old")).flatMap(RawSeries::values).containsExactly(7.0, 8.0);
  }

  @Test
  void pointsBeyondTheOutOfOrderWindowAreRefusedForGood() {
    try (Prometheus lenient = Prometheus.start(Prometheus.OUT_OF_ORDER, Prometheus.RECEIVER);
        Sink toLenient = new RemoteWriteSink(lenient.url())) {
      toLenient.write(batch("present", Labels.EMPTY, start, 1));
      Batch batch = batch("old", Labels.EMPTY, minutesAgo(40 * 1440), 1, 2);
      Samples.add(batch, List.of("old"), Labels.EMPTY, minutesAgo(1440), new double[] {3});

      assertRefused(toLenient, batch, 2, "too old sample");

      assertThat(lenient.export("old")).flatMap(RawSeries::values).containsExactly(3.0);
    }
  }

  @Test
  void futurePointsAreCountedAndNeverSent() {
    Batch batch = batch("future", Labels.EMPTY, start, 1, 2);
    batch.iterator().next().setTime(1, minutesAgo(-1440));

    assertRefused(sink, batch, 1, "future");

    assertThat(PROMETHEUS.export("future")).flatMap(RawSeries::values).containsExactly(1.0);
  }

  @Test
  void prometheusWithNoReceiverIsAnsweredWithTheFlag() {
    try (Prometheus stock = Prometheus.start(Prometheus.STOCK);
        Sink toStock = new RemoteWriteSink(stock.url())) {
      assertThatThrownBy(() -> toStock.write(batch("a", Labels.EMPTY, start, 1)))
          .hasMessageContaining(Prometheus.RECEIVER);
    }
  }

  private static void assertRefused(Sink sink, Batch batch, long points, String words) {
    assertThatThrownBy(() -> sink.write(batch))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            PointsRefusedException.class, e -> assertThat(e.points()).isEqualTo(points));
  }
}
