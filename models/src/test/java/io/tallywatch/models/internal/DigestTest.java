package io.tallywatch.models.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Exact;
import io.tallywatch.models.Replay;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DigestTest {
  @Property(seed = "1")
  void discreteValuesStayExactHoweverManyPointsCome(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 20) int levels,
      @ForAll @IntRange(min = 1, max = 500) int count,
      @ForAll @DoubleRange(max = 1) double q) {
    double[] values = Replay.draw(seed, count, random -> Math.pow(random.nextInt(levels), 2));
    double[] weights = Replay.weights(count, 1, 0, 1);

    Digest digest = digest(10, 1, values);

    MedianTracker tracker = new MedianTracker(digest);
    assertThat(digest.quantile(q)).isEqualTo(Exact.quantile(values, weights, q));
    assertThat(tracker.medianDistance(tracker.median())).isEqualTo(Exact.mad(values, weights));
  }

  @Property(seed = "1", tries = 50)
  void trackerAnswersTheSameWhateverItWasAskedBefore(
      @ForAll long seed, @ForAll @DoubleRange(min = 0.5, max = 1) double decay) {
    Digest digest = new Digest(10);
    MedianTracker tracker = new MedianTracker(digest);
    for (double value : Replay.draw(seed, 500, random -> Math.rint(30 * random.nextGaussian()))) {
      digest.reweigh(decay);
      digest.add(value);

      double median = tracker.median();
      assertThat(median).isEqualTo(digest.quantile(0.5));
      assertThat(tracker.medianDistance(median))
          .isEqualTo(new MedianTracker(digest).medianDistance(median));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.001, 0.01, 0.25, 0.5, 0.75, 0.99, 0.999})
  void rankErrorShrinksTowardsTheTails(double q) {
    double[] values = Replay.draw(1, 200_000, random -> Math.exp(random.nextGaussian()));

    double estimate = digest(100, 1, values).quantile(q);

    double rank = Arrays.stream(values).filter(v -> v < estimate).count() / (double) values.length;
    assertThat(rank).isCloseTo(q, within(0.02 * Math.sqrt(q * (1 - q))));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.9, 0.01, 1e-300, Double.MIN_VALUE})
  void weightsOutliveTheRangeOfADouble(double decay) {
    double[] values = Replay.draw(1, 20_000, random -> random.nextInt(15));

    assertThat(digest(10, decay, values).quantile(0.5))
        .isEqualTo(Exact.quantile(values, Replay.weights(values.length, decay, 0, 1), 0.5));
  }

  @Property(seed = "1", tries = 50)
  void sizeIsBoundedByCompression(
      @ForAll long seed,
      @ForAll @IntRange(min = 10, max = 40) int compression,
      @ForAll @DoubleRange(min = 0.5, max = 1) double decay) {
    double[] values = Replay.draw(seed, 5000, random -> Math.exp(50 * random.nextGaussian()));

    assertThat(digest(compression, decay, values).knots).hasSizeLessThanOrEqualTo(2 * compression);
  }

  @Test
  void stateThatDoesNotFitIsRefused() throws IOException {
    var bytes = new ByteArrayOutputStream();
    digest(100, 1, Replay.draw(1, 50, Random::nextDouble)).save(new DataOutputStream(bytes));
    var in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));

    assertThatThrownBy(() -> new Digest(10).restore(in))
        .isInstanceOf(IOException.class)
        .hasMessage("the saved digest has 50 values, but 0 to 20 fit");
  }

  private static Digest digest(int compression, double decay, double[] values) {
    Digest digest = new Digest(compression);
    for (double value : values) {
      digest.reweigh(decay);
      digest.add(value);
    }
    return digest;
  }
}
