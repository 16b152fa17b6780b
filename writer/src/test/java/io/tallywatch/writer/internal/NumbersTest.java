package io.tallywatch.writer.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumbersTest {
  private static final String JSON_NUMBER = "-?(0|[1-9]\\d*)(\\.\\d*[1-9])?(e-?[1-9]\\d*)?";

  private static String text(double value) {
    byte[] out = new byte[Numbers.ROOM];
    return new String(out, 0, Numbers.write(value, out, 0), US_ASCII);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "-0.0, 0",
    "100, 100",
    "-1.5, -1.5",
    "0.30000000000000004, 0.3",
    "0.6666666666666666, 0.666666666666667",
    "0.9999999999999999, 1",
    "0.000001, 0.000001",
    "0.00000012, 1.2e-7",
    "12345678.9, 12345678.9",
    "999999999999999.9, 1e15",
    "9007199254740991, 9007199254740991",
    "1e18, 1e18",
    "1e300, 1e300",
    "-1e-300, -1e-300",
    "4.9e-324, 4.94065645841247e-324",
    "1.7976931348623157e308, 1.79769313486231e308"
  })
  void writesTheseForms(double value, String expected) {
    assertThat(text(value)).isEqualTo(expected);
  }

  @Property(tries = 5000, seed = "1")
  void fifteenDigitsComeOutAsTheyWereTyped(
      @ForAll @LongRange(min = -999_999_999_999_999L, max = 999_999_999_999_999L) long digits,
      @ForAll @IntRange(min = -307, max = 292) int exponent) {
    BigDecimal typed = BigDecimal.valueOf(digits, -exponent);
    double value = Double.parseDouble(typed.toString());

    BigDecimal written = new BigDecimal(text(value));

    boolean writtenWhole = Math.abs(value) >= 1e15 && Math.abs(value) < 1e18;
    assertThat(written).isEqualByComparingTo(writtenWhole ? new BigDecimal(value) : typed);
  }

  @Property(tries = 2000, seed = "1")
  void wholeNumbersUpToTwoToThe53AreExact(
      @ForAll @LongRange(min = -(1L << 53), max = 1L << 53) long whole) {
    assertThat(text((double) whole)).isEqualTo(Long.toString(whole));
  }

  @Property(tries = 2000, seed = "1")
  void everyLongIsExact(@ForAll long whole) {
    byte[] out = new byte[Numbers.ROOM];

    assertThat(new String(out, 0, Numbers.writeWhole(whole, out, 0), US_ASCII))
        .isEqualTo(Long.toString(whole));
  }

  @Test
  void everyMagnitudeIsJsonAndRightToTheFifteenthDigit() {
    Random random = new Random(1);
    for (int exponent = -1074; exponent <= 1023; exponent++) {
      for (int i = 0; i < 5; i++) {
        assertRightToTheFifteenthDigit(Math.scalb(1 + random.nextDouble(), exponent));
      }
    }
    for (int exponent = -323; exponent <= 308; exponent++) {
      double power = Double.parseDouble("1e" + exponent);
      assertRightToTheFifteenthDigit(Math.nextDown(power));
      assertRightToTheFifteenthDigit(-power);
      assertRightToTheFifteenthDigit(Math.nextUp(power));
    }
  }

  private static void assertRightToTheFifteenthDigit(double value) {
    String text = text(value);
    BigDecimal exact = new BigDecimal(value);
    BigDecimal rounded = exact.round(new MathContext(15));
    BigDecimal unit = BigDecimal.ONE.scaleByPowerOfTen(rounded.precision() - rounded.scale() - 15);

    assertThat(text).matches(JSON_NUMBER);
    assertThat(new BigDecimal(text).subtract(exact).abs()).as(text).isLessThan(unit);
  }
}
