package io.tallywatch.reader.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalsTest {
  @Test
  void roundsAsTheJdkDoesEvenBesideTheMiddleOfTwoDoubles() {
    Random random = new Random(1);
    int undecided = 0;
    for (int i = 0; i < 200_000; i++) {
      int decimals = random.nextInt(Decimals.MAX_DIGITS);
      double near =
          random.nextLong(999_000_000_000_000_000L >> random.nextInt(8)) / Math.pow(10, decimals);
      BigDecimal middle = new BigDecimal(near).add(new BigDecimal(Math.ulp(near) / 2));
      long digits =
          middle.setScale(decimals, RoundingMode.HALF_UP).unscaledValue().longValueExact() + i % 3;

      double value = Decimals.toDouble(digits, decimals);

      if (Double.isNaN(value)) {
        undecided++;
      } else {
        assertThat(value).isEqualTo(Double.parseDouble(digits + "e-" + decimals));
      }
    }
    assertThat(undecided).isBetween(1, 20_000);
  }
}
