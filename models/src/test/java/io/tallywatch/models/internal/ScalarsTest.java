package io.tallywatch.models.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.tallywatch.models.Policy.Direction;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScalarsTest {
  private static final long YEAR_MILLIS = 365 * 86_400_000L;

  @ParameterizedTest
  @CsvSource({
    "500ms, PT0.5S",
    "30s, PT30S",
    "5m, PT5M",
    "2h, PT2H",
    "14d, P14D",
    "2w, P14D",
    "1y, P365D",
    "1000d, P1000D",
    "1000w, P7000D",
    "1D, P1D",
    "1W, P7D",
    "-15s, PT-15S",
    "0, PT0S",
    "0s, PT0S",
    "1h30m, PT90M",
    "1h 30min, PT90M",
    "1m500ms, PT60.5S",
    "1.5h, PT90M",
    "P7D, P7D",
    "P2W, P14D",
    "PT12H, PT12H",
    "PT1M, PT1M",
    "PT1D, P1D",
    "P1H, PT1H",
    "P1DT1H30M, PT1530M",
    "-PT1H, PT-1H"
  })
  void durationIsReadInEveryForm(String text, Duration expected) {
    assertThat(Scalars.duration(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "'', a duration",
    "60, a duration",
    "m, a duration",
    "1h30, a duration",
    "5x, a duration",
    "P, a duration",
    "--1s, a duration",
    "1h-5m, a duration",
    "P1M, a fixed length",
    "P1Y2M, a fixed length",
    "1001y, at most 1000y",
    "999999999999999999w, at most 1000y"
  })
  void wrongDurationIsRefusedAndQuoted(String text, String expected) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Scalars.duration(text))
        .withMessageStartingWith("must be " + expected)
        .withMessageEndingWith("got '" + text + "'");
  }

  @Property(seed = "1")
  void formattedDurationReadsBack(
      @ForAll @LongRange(min = -1000 * YEAR_MILLIS, max = 1000 * YEAR_MILLIS) long millis) {
    Duration duration = Duration.ofMillis(millis);

    assertThat(Scalars.duration(Scalars.format(duration))).isEqualTo(duration);
  }

  @Property(seed = "1")
  void javasIsoFormReadsBack(@ForAll @LongRange(max = 1000 * YEAR_MILLIS) long millis) {
    assertThat(Scalars.duration(Duration.ofMillis(millis).toString())).hasMillis(millis);
  }

  @Property(seed = "1", tries = 2000)
  void anyTextIsADurationOrIsRefusedInWords(
      @ForAll @StringLength(max = 6) @Chars({'0', '9', '.', '-', ' ', 'P', 'T', 'm', 's', 'y'})
          String text) {
    Duration duration;
    try {
      duration = Scalars.duration(text);
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageStartingWith("must be ");
      return;
    }
    assertThat(Scalars.duration(Scalars.format(duration))).isEqualTo(duration);
  }

  @Test
  void formatIsTheShortCompoundForm() {
    assertThat(Scalars.format(Duration.ofMinutes(1530))).isEqualTo("1d1h30m");
    assertThat(Scalars.format(Duration.ZERO)).isEqualTo("0s");
  }

  @ParameterizedTest
  @CsvSource({
    "0., 0", ".5, 0.5", "+1E3, 1000", "10_000, 10000",
    "inf, Infinity", ".inf, Infinity", "-inf, -Infinity", "-.Inf, -Infinity"
  })
  void numberIsReadAsLooselyAsYamlWritesIt(String text, double expected) {
    assertThat(Scalars.number(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "nan", "1d", "1f", "0x10", "1,5", "."})
  void otherTextIsNoNumber(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Scalars.number(text))
        .withMessage("must be a number, got '%s'", text);
  }

  @Property(seed = "1")
  void printedNumbersReadBack(@ForAll double number, @ForAll int whole) {
    assertThat(Scalars.finiteNumber(Double.toString(number))).isEqualTo(number);
    assertThat(Scalars.integer(Integer.toString(whole))).isEqualTo(whole);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.5", "2147483648", "inf"})
  void integerIsNeverRounded(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Scalars.integer(text))
        .withMessageStartingWith("must be a whole number");
  }

  @ParameterizedTest
  @CsvSource({"True, true", "yes, true", "ON, true", "False, false", "no, false", "0, false"})
  void flagTakesYamlsWords(String text, boolean expected) {
    assertThat(Scalars.flag(text)).isEqualTo(expected);
  }

  @Test
  void wrongWordIsRefusedWithTheRightOnes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Scalars.flag("maybe"))
        .withMessage("must be true or false, got 'maybe'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Scalars.choice("up", Direction.class))
        .withMessage("must be one of both, above_expected, below_expected, got 'up'");
  }
}
