package io.tallywatch.models.envelope;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import java.util.function.LongToDoubleFunction;

/** Plays a signal with unit normal noise to an envelope that starts empty on a Monday. */
final class Feed {
  static final long MINUTE = 60_000;
  static final long START = Instant.parse("2024-03-04T00:00:00Z").toEpochMilli();

  final SeriesScorer scorer;
  final Estimate estimate;
  long time = START;
  private final long step;
  private final Random random = new Random(1);

  Feed(Map<String, ?> settings, long step) {
    this(settings, step, ZoneOffset.UTC);
  }

  Feed(Map<String, ?> settings, long step, ZoneId zone) {
    var model = (SeriesModel) Models.load().create("temporal_envelope", settings);
    scorer = new SeriesScorer(model, new Context(Duration.ofMillis(step), zone, Policy.DEFAULT));
    estimate = new Estimate(model);
    this.step = step;
  }

  /** The root mean square distance of yhat from the signal, and the share of points flagged. */
  record Result(double error, double flagged) {}

  Result play(long duration, LongToDoubleFunction signal) {
    double squares = 0;
    double flagged = 0;
    int points = 0;
    for (long end = time + duration; time < end; time += step, points++) {
      double truth = signal.applyAsDouble(time);
      scorer.score(time, truth + random.nextGaussian(), estimate);
      squares += Math.pow(estimate.yhat() - truth, 2);
      flagged += estimate.score() > 1 ? 1 : 0;
    }
    return new Result(Math.sqrt(squares / points), flagged / points);
  }

  void learn(long duration, double level) {
    for (long end = time + duration; time < end; time += step) {
      scorer.learn(time, level + random.nextGaussian());
    }
  }

  int stateBytes() throws IOException {
    var bytes = new ByteArrayOutputStream();
    scorer.save(new DataOutputStream(bytes));
    return bytes.size();
  }
}
