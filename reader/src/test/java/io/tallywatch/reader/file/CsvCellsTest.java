package io.tallywatch.reader.file;

import static io.tallywatch.reader.file.Fixture.points;
import static io.tallywatch.reader.file.Fixture.read;
import static io.tallywatch.reader.file.Fixture.refusal;
import static io.tallywatch.reader.file.Fixture.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.reader.file.FileOptions.DateOrder;
import io.tallywatch.reader.file.FileOptions.DecimalMark;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvCellsTest {
  private static final FileOptions BERLIN =
      FileOptions.DEFAULT.withZone(ZoneId.of("Europe/Berlin"));

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          1705237500.25 => 2024-01-14T13:05:00.250Z
          1705237500123456 => 2024-01-14T13:05:00.123Z
          1,705,237,500,000 => 2024-01-14T13:05:00Z
          60 => 1970-01-01T00:01:00Z
          20240114 => 2024-01-14T00:00:00Z
          20240114130500 => 2024-01-14T13:05:00Z
          20240114T130500Z => 2024-01-14T13:05:00Z
          2024/1/14 13:05:00,5 => 2024-01-14T13:05:00.500Z
          2024-01-14t18:35:00.123456789+0530 => 2024-01-14T13:05:00.123Z
          2024-01-14T05:05-08 => 2024-01-14T13:05:00Z
          2024-01-14T14:05+01:00[Europe/Berlin] => 2024-01-14T13:05:00Z
          2024-01-14 16:05:00 +0300 MSK => 2024-01-14T13:05:00Z
          2024-01-14 14:05 CET => 2024-01-14T13:05:00Z
          Sun Jan 14 13:05:00 UTC 2024 => 2024-01-14T13:05:00Z
          Sun, 14 Jan 2024 13:05:00 GMT => 2024-01-14T13:05:00Z
          Sun Jan 14 2024 14:05:00 GMT+0100 (Central European Time) => 2024-01-14T13:05:00Z
          14/Jan/2024:13:05:00 +0000 => 2024-01-14T13:05:00Z
          January 14th, 2024 at 12:05 am => 2024-01-14T00:05:00Z
          1/14/24 12:05\u202FPM => 2024-01-14T12:05:00Z
          3. März 2024 13:05 Uhr => 2024-03-03T13:05:00Z
          2-FEB-24 => 2024-02-02T00:00:00Z
          05/05/2024 => 2024-05-05T00:00:00Z
          02.01.2024 24:00 => 2024-01-03T00:00:00Z
          """)
  void timesAreReadInEachSpelling(String cell, String expected) {
    assertThat(points(read("time;v~" + cell + ";1"))).containsExactly(expected + "=1.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          t,v~1704200700,1.234~1704200760,2.345 => v [1.234, 2.345]
          t;v~1704200700;1.234~1704200760;2,5 => v [1234.0, 2.5]
          t;v~1704200700;1.234~1704200760;0.345 => v [1.234, 0.345]
          t;v~1704200700;1,234~1704200760;1,234,567 => v [1234.0, 1234567.0]
          t;a;b~1704200700;1,234;2,5 => a [1.234] & b [2.5]
          t;v~1704200700;1'234.5~1704200760;.5~1704200820;2- => v [1234.5, 0.5, -2.0]
          t;v~1704200700;1,234E+03 => v [1234.0]
          t;v~1704200700;$5~1704200760;-$6~1704200820;($7) => v [5.0, -6.0, -7.0]
          """)
  void theWholeColumnSettlesTheDecimalMark(String text, String expected) {
    assertThat(String.join(" & ", values(read(text)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          t,v~01/02/2024,1~01/03/2024,1 => line 2: '01/02/2024' could have the day or the month
          t,v~13/02/2024,1~02/13/2024,1 => '13/02/2024' on line 2 has the day first
          t,v~24-01-02,1 => line 2: the year in '24-01-02'
          t,v~2023-02-29,1 => '2023-02-29' in column 1 is not a time
          t,v~2024-01-02 13:05 IST,1 => is not a time
          t,v~1.7E+09,1~1.7E+09,2 => line 2: times such as '1.7E+09' have lost digits
          t;v~1,70421E+12;1~1,70422E+12;2 => have lost digits
          t,v~1704200700,1~1704200760000,2 => line 3: the time '1704200760000' is in Unix milli
          t,v~1704200700,"1,234" => line 2: '1,234' in column 'v' could be a fraction
          t;v~1704200700;1.234 => --decimal point or --decimal comma (reader key decimal)
          t;v~1704200700;1.5~1704200760;1,5 => '1.5' on line 2 needs a decimal point
          t,v~1704200700,900 KiB~1704200760,1.2 MiB => line 3: '1.2 MiB' in column 'v' has another
          t,v~1704200700,950~1704200760,1.2 K => export the values unformatted
          """)
  void whatCouldBeMisreadIsRefused(String text, String expected) {
    assertThat(refusal(() -> read(text))).contains(expected);
  }

  @Test
  void optionsSettleWhatTheFileCannot() {
    String text = "t;v~01/02/2024;1,234";
    FileOptions german =
        FileOptions.DEFAULT.withDateOrder(DateOrder.DAY_FIRST).withDecimalMark(DecimalMark.COMMA);
    FileOptions american =
        FileOptions.DEFAULT.withDateOrder(DateOrder.MONTH_FIRST).withDecimalMark(DecimalMark.POINT);

    assertThat(refusal(() -> read(text))).contains("--date-order dmy", "date_order");
    assertThat(points(read(text, german))).containsExactly("2024-02-01T00:00:00Z=1.234");
    assertThat(points(read(text, american))).containsExactly("2024-01-02T00:00:00Z=1234.0");
    assertThat(refusal(() -> read("t;v~01/13/2024;1", german))).contains("line 2", "--date-order");
    assertThat(refusal(() -> read("t;v~01/02/2024;1.5", german))).contains("line 2", "--decimal");
  }

  @Test
  void evidenceFarDownTheFileStillCounts() {
    String text = "t;v~" + "01/02/2024;1,234~".repeat(5000) + "13/02/2024;1,5";

    assertThat(points(read(text))).hasSize(5001).startsWith("2024-02-01T00:00:00Z=1.234");
  }

  @Test
  void theZoneAppliesOnlyToLocalTimes() {
    assertThat(points(read("t,v~2024-07-01 12:00,1~2024-07-01 12:00Z,2", BERLIN)))
        .containsExactly("2024-07-01T10:00:00Z=1.0", "2024-07-01T12:00:00Z=2.0");
    assertThat(points(read("t,v~45293.5,1", BERLIN))).containsExactly("2024-01-02T11:00:00Z=1.0");
    assertThat(points(read("t,v~1704200700,1", BERLIN)))
        .containsExactly("2024-01-02T13:05:00Z=1.0");
    assertThat(refusal(() -> read("t,v~2024-03-31 02:30,1", BERLIN)))
        .contains("line 2", "never happened", "--tz");
  }

  @Test
  void eachSeriesPassesThroughTheRepeatedHourByItself() {
    String text = "t,h,v~D 02:30,a,1~D 02:30,b,2~D 02:30,a,3~D 02:30,b,4";

    var series = read(text.replace("D", "2024-10-27"), BERLIN);

    assertThat(points(List.of(series.get(1))))
        .containsExactly("2024-10-27T00:30:00Z=2.0", "2024-10-27T01:30:00Z=4.0");
  }
}
