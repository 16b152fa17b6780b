package io.tallywatch.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Batch;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.Sink;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.SeriesModel;
import java.io.DataInput;
import java.io.DataOutput;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LanesTest {
  private static final int HOSTS = 40;
  private static final int MINUTES = 600;

  private final Set<String> threads = ConcurrentHashMap.newKeySet();

  /** Expects the sum of all that it has seen, so a point that is lost or doubled shows. */
  private final class Sum implements Detector {
    private final boolean slow;
    private double sum;

    Sum(boolean slow) {
      this.slow = slow;
    }

    @Override
    public void learn(long time, double value) {
      threads.add(Thread.currentThread().getName());
      for (long until = System.nanoTime() + 5_000; slow && System.nanoTime() < until; ) {
        Thread.onSpinWait();
      }
      if (value == 7_250) {
        throw new IllegalStateException("planted");
      }
      sum += value;
    }

    @Override
    public void score(long time, double value, Estimate estimate) {
      estimate.setBand(sum, sum - 1, sum + 1);
      learn(time, value);
    }

    @Override
    public void save(DataOutput out) {}

    @Override
    public void restore(DataInput in, int version) {}
  }

  /** Hands over all hosts, {@code length} minutes at a time, and each piece twice. */
  private static Source inPieces(int length, int hosts) {
    return (query, range, receiver) -> {
      Series piece = new Series(Labels.EMPTY);
      for (int from = 0; from < MINUTES; from += length) {
        for (int host = 0; host < hosts; host++) {
          piece.reset(Labels.of("host", "h" + host));
          for (int minute = from; minute < from + length; minute++) {
            piece.add(minute * 60_000L, host * 1_000 + minute);
          }
          receiver.accept(piece);
          if (host % 16 == 15) {
            receiver.accept(piece);
          }
        }
      }
    };
  }

  private Map<String, Double> backtest(Source source, boolean slow) throws InterruptedException {
    Map<String, Double> written = new ConcurrentHashMap<>();
    Sink sink =
        batch -> {
          for (Batch.Entry entry : batch) {
            for (int i = 0; i < entry.size(); i++) {
              double yhat = entry.value(entry.names().indexOf("yhat"), i);
              assertThat(written.put(entry.labels() + "@" + entry.time(i), yhat)).isNull();
            }
          }
        };
    SeriesModel model = context -> new Sum(slow);
    Schedule once = new Schedule.OneOff(Fixtures.range(0, 199), Fixtures.range(200, MINUTES));
    try (Engine engine =
        Engine.builder()
            .source(source)
            .sink(sink)
            .watch(Watch.of("m", model, Fixtures.CPU, once))
            .build()) {
      engine.start();
      engine.await();
      assertThat(engine.status().get(0).seriesErrors()).isOne();
      assertThat(engine.status().get(0).pointsRead()).isGreaterThan(written.size());
    }
    return written;
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 300})
  void slowPiecesUseASecondThreadAndGiveTheSameNumbers(int length) throws InterruptedException {
    Map<String, Double> shared = backtest(inPieces(length, HOSTS), true);
    assertThat(threads).hasSize(2).contains("tallywatch fitter");

    threads.clear();
    Map<String, Double> alone = backtest(inPieces(20, HOSTS), false);
    assertThat(threads).hasSize(1);

    // Where the model fails, the rest of that piece is lost, so that host depends on the cut.
    shared.keySet().removeIf(key -> key.contains("\"h7\""));
    alone.keySet().removeIf(key -> key.contains("\"h7\""));
    assertThat(shared).hasSize((HOSTS - 1) * 400).isEqualTo(alone);
  }

  @Test
  void piecesInHandWhenAReadFailsAreWrittenOnce() {
    AtomicBoolean cut = new AtomicBoolean(true);
    Source failsOnce =
        (query, range, receiver) -> {
          inPieces(MINUTES, cut.get() ? 4 : 6).read(query, range, receiver);
          if (cut.getAndSet(false)) {
            throw new TallywatchException(ErrorKind.BAD_REPLY, "cut");
          }
        };
    SeriesModel model = context -> new Sum(true);
    // Helpers that never get round to anything.
    UnitRig rig =
        new UnitRig(
            Watch.of("m", model, Fixtures.CPU, UnitRig.ANY_SCHEDULE), failsOnce, work -> {});

    assertThatThrownBy(() -> rig.score(0, MINUTES)).hasMessage("cut");
    rig.score(0, MINUTES);

    for (int host = 0; host < 6; host++) {
      assertThat(rig.sink.minutes("y", "host", "h" + host))
          .isEqualTo(Fixtures.each(0, MINUTES - 1));
    }
  }
}
