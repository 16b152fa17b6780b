package io.tallywatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class TimeRangeTest {
  @Property(seed = "1")
  void aligningKeepsExactlyTheMultiplesOfTheStep(
      @ForAll @LongRange(min = -100, max = 100) long from,
      @ForAll @LongRange(min = -100, max = 100) long to,
      @ForAll @LongRange(min = 1, max = 60) long step) {
    long[] multiples = LongStream.rangeClosed(from, to).filter(t -> t % step == 0).toArray();

    TimeRange aligned = new TimeRange(from, to).alignedTo(step);

    assertThat(aligned.isEmpty()).isEqualTo(multiples.length == 0);
    assertThat(LongStream.iterate(aligned.from(), aligned::contains, t -> t + step).toArray())
        .isEqualTo(multiples);
  }
}
