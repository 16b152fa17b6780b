package io.tallywatch.models.holtwinters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tallywatch.models.Replay;
import io.tallywatch.models.internal.calendar.ZoneOffsets;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SmootherTest {
  private static final double STEP = 1e-6;

  @Property(seed = "1", tries = 60)
  void gradientAgreesWithDifferences(
      @ForAll long seed, @ForAll Term trend, @ForAll boolean multiplied, @ForAll boolean damped) {
    Form form = new Form(trend, damped, multiplied ? Term.MUL : Term.ADD);
    Bins bins = bins(seed);
    Smoother smoother = new Smoother(bins, form);
    Smoother.Rates rates = new Smoother.Rates(0.3, 0.1, 0.2, damped ? 0.9 : 1);
    double[] states = FirstGuess.of(bins, form, bins.size());
    smoother.run(rates, states);

    double[] gradient = smoother.gradient(rates);

    for (int i = 0; i < states.length; i++) {
      double[] moved = states.clone();
      moved[i] += STEP;
      double above = smoother.run(rates, moved);
      moved[i] -= 2 * STEP;
      assertThat(gradient[i])
          .isCloseTo((above - smoother.run(rates, moved)) / (2 * STEP), within(1e-5));
    }
  }

  @Property(seed = "1", tries = 20)
  void estimatedStatesFitBetterThanHeuristicOnes(@ForAll long seed, @ForAll Term trend) {
    Bins bins = bins(seed);
    Form form = new Form(trend, false, Term.ADD);

    assertThat(squares(bins, form, true)).isLessThan(squares(bins, form, false));
  }

  private static double squares(Bins bins, Form form, boolean estimated) {
    Smoother best = new LeastSquares(bins, form, estimated).best();
    double squares = 0;
    for (int i = 0; i < bins.size(); i++) {
      squares += Math.pow(bins.means[i] - best.fitted(i), 2);
    }
    return squares;
  }

  private static Bins bins(long seed) {
    long[] times = LongStream.range(0, 90).filter(time -> time % 17 > 2).toArray();
    double[] values = Replay.draw(seed, times.length, random -> 0.7 + 0.3 * random.nextDouble());
    return new Bins(times, values, 1, 1, 4, new ZoneOffsets(ZoneOffset.UTC));
  }
}
