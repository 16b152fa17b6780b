package io.tallywatch.models.envelope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import io.tallywatch.models.Warnings;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JointEnvelopeTest {
  private static final Context MINUTES = Context.of(Duration.ofMinutes(1));

  @ParameterizedTest
  @CsvSource({"2, 8", "6, 1", "6, 8", "30, 8"})
  void catchesABrokenCorrelationThatNoChannelShows(int size, int rank) {
    Map<String, ?> settings = Map.of("dependency_rank", rank, "score_aggregation", "max");
    Group group = new Group(settings, Collections.nCopies(size, MINUTES));
    double[] offsets = new double[size];
    Arrays.fill(offsets, 1.5);

    assertThat(group.score(offsets)).isLessThan(1);
    offsets[0] = -1.5;
    assertThat(group.score(offsets)).isGreaterThan(2);
    assertThat(group.channelScores()).allMatch(score -> score < 1);
  }

  @Test
  void ordinaryPointsAreSeldomFlagged() {
    Group group = new Group(Map.of(), Collections.nCopies(4, MINUTES));

    assertThat(IntStream.range(0, 2000).filter(i -> group.score(group.usual()) > 1).count())
        .isLessThan(10);
  }

  @Test
  void rankZeroOnlyAggregatesTheChannelsScores() {
    for (String aggregation : List.of("l2", "max", "mean")) {
      Map<String, ?> settings = Map.of("dependency_rank", 0, "score_aggregation", aggregation);
      Group group = new Group(settings, List.of(MINUTES, MINUTES));

      double joint = group.score(2, -1);

      double a = group.channelScores().get(0);
      double b = group.channelScores().get(1);
      Map<String, Double> expected =
          Map.of("l2", Math.sqrt((a * a + b * b) / 2), "max", Math.max(a, b), "mean", (a + b) / 2);
      assertThat(joint).isPositive().isCloseTo(expected.get(aggregation), within(1e-12));
    }
  }

  @Test
  void aChannelsPolicyExcusesItAlone() {
    Policy above = Policy.DEFAULT.withDirection(Policy.Direction.ABOVE_EXPECTED);
    Group group =
        new Group(Map.of(), List.of(new Context(MINUTES.step(), ZoneOffset.UTC, above), MINUTES));

    assertThat(group.score(-50, 0)).isLessThan(1);
    assertThat(group.score(0, -50)).isGreaterThan(1);
    assertThat(group.score(50, 0)).isGreaterThan(1);
  }

  @Test
  void aMissingChannelBreaksNoCorrelation() {
    Group group = new Group(Map.of(), Collections.nCopies(3, MINUTES));

    assertThat(group.score(2, 2, Double.NaN)).isLessThan(1);
    assertThat(group.score(2, -2, Double.NaN)).isGreaterThan(1);
  }

  @Test
  void randomStateDecidesTheResult() {
    double[] scores =
        IntStream.of(1, 1, 2)
            .mapToObj(
                seed -> new Group(Map.of("random_state", seed), Collections.nCopies(12, MINUTES)))
            .mapToDouble(group -> group.score(group.usual()))
            .toArray();

    assertThat(scores[0]).isEqualTo(scores[1]).isNotEqualTo(scores[2]);
  }

  @Test
  void tooManyChannelsAreRefused() {
    assertThatThrownBy(() -> new Group(Map.of("max_channels", 2), Collections.nCopies(3, MINUTES)))
        .hasMessageContaining("3 series, over max_channels of 2");
  }

  @Test
  void moreChannelsThanRecommendedEarnAWarning() {
    GroupModel model = model(Map.of("recommended_max_channels", 2));

    List<String> warnings =
        Warnings.during(
            () -> {
              model.newDetector(Collections.nCopies(2, MINUTES));
              model.newDetector(Collections.nCopies(3, MINUTES));
            });

    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("3 series", "recommended_max_channels");
  }

  private static GroupModel model(Map<String, ?> settings) {
    return (GroupModel) Models.load().create("temporal_envelope_multivariate", settings);
  }

  /** Channels of different sizes that share nine tenths of their noise, fitted on three days. */
  private static final class Group {
    private final Random random = new Random(1);
    private final GroupModel model;
    private final GroupDetector detector;
    private final Estimate[] channels;
    private double[] values = new double[0];
    private long time = Feed.START;

    Group(Map<String, ?> settings, List<Context> contexts) {
      model = model(settings);
      detector = model.newDetector(contexts);
      channels = contexts.stream().map(unused -> new Estimate(model)).toArray(Estimate[]::new);
      for (; time < Feed.START + 3 * Calendar.DAY; time += Feed.MINUTE) {
        detector.learn(time, values(usual()));
      }
      detector.fit();
    }

    double[] usual() {
      double shared = random.nextGaussian();
      return Arrays.stream(channels)
          .mapToDouble(c -> shared + random.nextGaussian() / 10)
          .toArray();
    }

    double score(double... offsets) {
      Estimate joint = new Estimate(model);
      values = values(offsets);
      detector.score(time, values, channels, joint);
      time += Feed.MINUTE;
      return joint.score();
    }

    List<Double> channelScores() {
      return IntStream.range(0, values.length)
          .mapToObj(i -> Policy.DEFAULT.score(values[i], channels[i]))
          .toList();
    }

    private static double[] values(double[] offsets) {
      return IntStream.range(0, offsets.length)
          .mapToDouble(i -> (i + 1) * (100 + offsets[i]))
          .toArray();
    }
  }
}
