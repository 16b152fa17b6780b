package io.tallywatch.writer;

import static io.tallywatch.writer.Samples.batch;
import static io.tallywatch.writer.Samples.minutesAgo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Connection;
import io.tallywatch.core.Labels;
import io.tallywatch.core.PointsRefusedException;
import io.tallywatch.core.Sink;
import io.tallywatch.testkit.Prometheus;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ImportSinkTest {
  @AutoClose
  private static final VictoriaMetrics VM =
      VictoriaMetrics.startWithDefaults("-maxLabelsPerTimeseries=35", "-maxLabelValueLen=5000");

  @AutoClose private final Sink sink = new ImportSink(VM.url());
  private final long start = minutesAgo(600);

  @ParameterizedTest
  @EnumSource(PushSettings.Compression.class)
  void awkwardLabelsSurviveAndOnlyNonFiniteValuesAreLeftOut(PushSettings.Compression compression) {
    String name = "gaps_" + compression;
    try (Sink compressing =
        new ImportSink(PushSettings.of(Connection.to(VM.url())).withCompression(compression))) {
      compressing.write(Samples.withGaps(name, start));
    }

    assertThat(VM.export("{__name__=~'" + name + ".*'}"))
        .isEqualTo(Samples.storedWithGaps(name, start));
  }

  @Test
  void theServerReadsEveryFormOfNumber() {
    double[] values = {
      7,
      -0.25,
      1.0 / 3,
      0.0000123,
      -1.5e-7,
      1700000000.12345,
      1e15,
      9007199254740991.0,
      1.25e18,
      1e300,
      -1e-300,
      1.2345e-300
    };
    Batch batch = new Batch();
    for (int i = 0; i < values.length; i++) {
      Labels labels = Labels.of("i", "%02d".formatted(i));
      Samples.add(batch, List.of("forms"), labels, start, new double[] {values[i], 0});
    }

    sink.write(batch);

    List<Double> read = VM.export("forms").stream().map(s -> s.values().get(0)).toList();
    assertThat(read).hasSameSizeAs(values).contains(1700000000.12345, 9007199254740991.0);
    for (int i = 0; i < values.length; i++) {
      assertThat(read.get(i)).isCloseTo(values[i], withinPercentage(1e-9));
    }
  }

  @Test
  void theEndsOfTheRangeOfDoublesDoNotCostTheLine() {
    sink.write(batch("tiny", Labels.EMPTY, start, Double.MIN_VALUE, 1));
    sink.write(batch("huge", Labels.EMPTY, start, Double.MAX_VALUE, 1));

    assertThat(VM.export("{__name__=~'tiny|huge'}"))
        .hasSize(2)
        .allSatisfy(series -> assertThat(series.times()).hasSize(2));
  }

  @Test
  void seriesLongerThanALineArrivesWhole() {
    double[] values = IntStream.range(0, 25_000).asDoubleStream().toArray();

    sink.write(batch("long", Labels.EMPTY, start, values));

    assertThat(VM.export("long"))
        .containsExactly(
            RawSeries.of(Samples.named("long", Labels.EMPTY), start, Samples.STEP, values));
  }

  @Test
  void concurrentWritesDoNotMix() {
    List<Thread> threads =
        IntStream.range(0, 4)
            .mapToObj(t -> new Thread(() -> sink.write(Samples.many("t" + t, 2000, start, t))))
            .toList();

    threads.forEach(Thread::start);

    assertThat(threads).allSatisfy(Thread::join);
    for (int t = 0; t < 4; t++) {
      assertThat(VM.export("t" + t))
          .hasSize(2000)
          .flatMap(RawSeries::values)
          .containsOnly((double) t);
    }
  }

  @Test
  void pointsAtTimesThatTheServerDoesNotKeepAreCountedAsRefused() {
    long[] times = {minutesAgo(41 * 1440), minutesAgo(40 * 1440), start, minutesAgo(-3 * 1440)};
    Batch batch = new Batch();
    Batch.Entry entry = batch.add(Labels.EMPTY, List.of("partly_kept"), times.length);
    for (int i = 0; i < times.length; i++) {
      entry.setTime(i, times[i]);
      entry.setValue(0, i, i == 0 ? Double.NaN : i);
    }

    assertThatThrownBy(() -> sink.write(batch))
        .hasMessageContainingAll("-retentionPeriod=1", "2 days ahead")
        .isInstanceOfSatisfying(
            PointsRefusedException.class, refusal -> assertThat(refusal.points()).isEqualTo(2));
    assertThat(VM.export("partly_kept")).flatMap(RawSeries::values).containsExactly(2.0);
  }

  @Test
  void labelsPastTheServersLimitsAreWarnedOfOnce() {
    Runnable dropped =
        () -> {
          sink.write(batch("wide", labels(35), start, 1));
          sink.write(batch("wordy", Labels.of("k", "x".repeat(5001)), start, 1));
        };

    assertThat(Warnings.during(dropped))
        .satisfiesExactly(
            warning -> assertThat(warning).contains("-maxLabelsPerTimeseries (35)", "36 labels"),
            warning -> assertThat(warning).contains("-maxLabelValueLen (5000)", "5001 bytes"));
    assertThat(Warnings.during(dropped)).isEmpty();
  }

  @Test
  void whatFitsTheServersOwnLimitsIsStoredWithNoWarning() {
    Batch batch = batch("fits", labels(34), minutesAgo(20 * 1440), 1);

    assertThat(Warnings.during(() -> sink.write(batch))).isEmpty();
    assertThat(VM.export("fits").get(0).labels()).hasSize(35);
  }

  @Test
  void prometheusIsAnsweredWithTheClassesThatFitIt() {
    try (Prometheus prometheus = Prometheus.start(Prometheus.STOCK);
        Sink wrong = new ImportSink(prometheus.url())) {
      // Large enough that the server hangs up in the middle of the request.
      Batch batch = Samples.many("a", 100_000, start, 1);

      assertThatThrownBy(() -> wrong.write(batch))
          .hasMessageContainingAll("class: prometheus", "class: scrape");
    }
  }

  private static Labels labels(int count) {
    return Labels.of(IntStream.range(0, 2 * count).mapToObj(i -> "l" + i).toArray(String[]::new));
  }
}
