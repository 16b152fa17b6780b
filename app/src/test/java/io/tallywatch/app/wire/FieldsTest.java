package io.tallywatch.app.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class FieldsTest {
  private static Fields member(String json) throws IOException {
    return Fields.ofBody(Json.MAPPER.readTree("{\"x\": " + json + "}"));
  }

  @Property(seed = "1", tries = 200)
  void aDecimalKeepsItsValueAsANumberOrAsText(
      @ForAll
          @BigRange(
              min = "-9999999999999999999999999999999999999999",
              max = "9999999999999999999999999999999999999999")
          BigInteger digits,
      @ForAll @IntRange(min = -60, max = 100) int scale)
      throws IOException {
    BigDecimal value = new BigDecimal(digits, scale);

    for (String json : List.of(value.toString(), value.toPlainString(), "\"" + value + "\"")) {
      assertThat(member(json).decimal("x").orElseThrow()).isEqualByComparingTo(value);
    }
  }

  @Property(seed = "1", tries = 200)
  void aTimeIsReadBackFromEverySpelling(
      @ForAll @LongRange(max = 200_000_000_000L) long seconds,
      @ForAll @IntRange(min = -48, max = 56) int quarterHours)
      throws IOException {
    Instant time = Instant.ofEpochSecond(seconds);
    ZoneOffset offset = ZoneOffset.ofTotalSeconds(quarterHours * 900);

    for (String text :
        List.of(
            Times.bare(time),
            Times.withOffset(time),
            time.atOffset(offset).toString(),
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX").format(time.atOffset(offset)))) {
      assertThat(member('"' + text + '"').time("x")).as(text).hasValue(time);
    }
  }
}
