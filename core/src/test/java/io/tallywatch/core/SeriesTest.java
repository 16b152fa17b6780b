package io.tallywatch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class SeriesTest {
  @Property(seed = "1")
  void keepsItsPointsAndFindsThoseAfterATime(
      @ForAll List<@LongRange(min = -20, max = 20) Long> times,
      @ForAll @LongRange(min = -21, max = 21) long after) {
    List<Long> sorted = times.stream().sorted().toList();
    Series series = new Series(Labels.EMPTY);

    sorted.forEach(time -> series.add(time, time / 2.0));

    assertThat(series.size()).isEqualTo(sorted.size());
    for (int i = 0; i < sorted.size(); i++) {
      assertThat(series.time(i)).isEqualTo(sorted.get(i));
      assertThat(series.value(i)).isEqualTo(sorted.get(i) / 2.0);
    }
    assertThat(series.indexAfter(after)).isEqualTo(times.stream().filter(t -> t <= after).count());
  }

  @Test
  void refusesAnEarlierPointUntilItIsReset() {
    Series series = new Series(Labels.of("a", "1"));
    series.add(10, 1);
    assertThatIllegalArgumentException().isThrownBy(() -> series.add(9, 1));

    series.reset(Labels.of("a", "2"));

    assertThatIndexOutOfBoundsException().isThrownBy(() -> series.value(0));
    series.add(9, 1);
    assertThat(series.labels().get("a")).isEqualTo("2");
  }
}
