package io.tallywatch.models.prophet;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.SeriesScorer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/** A model fitted on a known function plus noise of deviation 1. Times are days since 2024. */
final class Fitted {
  private static final long START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
  private static final int POINTS_PER_DAY = 96;

  private final SeriesModel model;
  private final SeriesScorer scorer;

  Fitted(Map<String, ?> settings, double days, DoubleUnaryOperator truth) {
    this(settings, ZoneOffset.UTC, days, truth);
  }

  Fitted(Map<String, ?> settings, ZoneId zone, double days, DoubleUnaryOperator truth) {
    model = (SeriesModel) Models.load().create("prophet", settings);
    scorer = new SeriesScorer(model, new Context(Duration.ofMinutes(15), zone, Policy.DEFAULT));
    Random random = new Random(1);
    for (int i = 0; i < days * POINTS_PER_DAY; i++) {
      double day = i / (double) POINTS_PER_DAY;
      scorer.learn(millis(day), truth.applyAsDouble(day) + random.nextGaussian());
    }
    scorer.fit();
  }

  static long millis(double day) {
    return START + Math.round(day * Season.DAY);
  }

  Estimate score(double day, double value) {
    Estimate estimate = new Estimate(model);
    scorer.score(millis(day), value, estimate);
    return estimate;
  }

  double at(double day, String output) {
    return score(day, 0).column(Estimate.columnNames(model).indexOf(output));
  }

  double width(double day, String output) {
    return at(day, output + "_upper") - at(day, output + "_lower");
  }
}
