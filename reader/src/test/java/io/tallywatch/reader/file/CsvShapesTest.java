package io.tallywatch.reader.file;

import static io.tallywatch.reader.file.Fixture.points;
import static io.tallywatch.reader.file.Fixture.read;
import static io.tallywatch.reader.file.Fixture.refusal;
import static io.tallywatch.reader.file.Fixture.values;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvShapesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "timestamp,value~1704200700,1234.5~1705237500,-2~",
        "1704200700,1234.5~1705237500,-2",
        "1705237500,-2~1704200700,1234.5~",
        "1234.5,1704200700~-2,1705237500~",
        "VALUE|TIME~1234.5|1704200700~-2|1705237500~",
        "| time | v |~|---|---|~| 1704200700 | 1234.5 |~| 1705237500 | -2 |~",
        "when\thow much\r1704200700\t1234.5\r1705237500\t-2\r",
        // Grafana
        "\uFEFFsep=,\r~\"Time\",\"up{job=\"\"a\"\"}\"\r~1704200700000,1234.5\r~1705237500000,-2",
        "\"Time\",\"A\"~2024-01-02 13:05:00,1234.5 MiB~2024-01-14 13:05:00,-2 MiB",
        "\"Time\",\"200\"~2024-01-02 13:05:00,1234.5%~2024-01-14 13:05:00,-2%",
        "sep=;~Series;Time;Value~\"a\";2024-01-02T13:05:00Z;1234.5~\"a\";2024-01-14T13:05:00Z;-2",
        // Excel
        "Time,Value,,\r~1/2/2024 1:05 PM,\"1,234.5\",,\r~1/14/2024 1:05 PM,(2),,\r~,,,\r~,,,\r~",
        "Zeit;Wert\r~02.01.2024 13:05;1.234,5\r~14.01.2024 13:05;-2\r~Summe;1.232,5\r~",
        "Datum;Uhrzeit;Wert~02.01.24;13:05;1 234,5 €~14.01.24;13:05;−2 €~",
        "Zeit;Wert~45293,54514;1234,5~45305,54514;-2~",
        "Bericht, 2024;~45293,54514;1234,5~45305,54514;-2~",
        // pandas and numpy
        ",time,value~0,2024-01-02 13:05:00+00:00,1234.5~1,2024-01-14 13:05:00+00:00,-2.0~",
        ",value~2024-01-02 14:05:00+01:00,1234.5~2024-01-14 14:05:00+01:00,-2.0~",
        ",0~1704200700000000000,1234.5~1705237500000000000,-2.0~",
        "# time,v~1.704200700000000000e+09,1.2345e+03~1.705237500000000000e+09,-2.0e+00~",
        // Typed by hand
        "Load, by day~~time,value~1704200700,1234.5~  ~1705237500,-2~(2 rows)~",
        "My report~1704200700,1234.5~1705237500,-2~",
        "Date,2024-02-01~Rows,2~time,value~1704200700,1234.5~1705237500,-2~",
        "2024-02-01,~time,value~2024-01-02 13:05,1234.5~2024-01-14 13:05,-2~",
        "# from: a, b~1704200700,1234.5~# restart~1705237500,-2~",
        "time,value~s,ms~1704200700,1234.5~time,value~1705237500,-2~,1232.5~",
        "time, value~1704200700, \"1,234.5\"~1705237500, \"-2\"~",
        "time,value,note~1704200700,1234.5,\"deploy,~rolled back\"~1705237500,-2~",
        "time,value,unused~1704200700,1234.5,~1705237500,-2,~",
      })
  void filesAsPeopleSaveThemGiveTheCleanPoints(String text) {
    assertThat(points(read(text)))
        .containsExactly("2024-01-02T13:05:00Z=1234.5", "2024-01-14T13:05:00Z=-2.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          time,value~1704200700,1 => value [1.0]
          1704200700,1 => value [1.0]
          1704200700,1,2 => column_2 [1.0] & column_3 [2.0]
          1704200700,2147483648~1704200760,2147483649 => value [2.147483648E9, 2.147483649E9]
          time,value~1704200700,~1704200760, => value [NaN, NaN]
          time,a,b~1704200700,,1~1704200760,2,null => a [NaN, 2.0] & b [1.0, NaN]
          time,v~1704200700,inf~1704200760,-Inf~1704200820,#N/A => v [Infinity, -Infinity, NaN]
          time,v,v~1704200700,1,2 => v{column="2"} [1.0] & v{column="3"} [2.0]
          Time,"up{b=""x\\""y"", a=""1""}"~1704200700,1 => up{a="1",b="x\\"y"} [1.0]
          Time,up{a="1",b="2"},{a="3"}~1704200700,1,2 => up{a="1",b="2"} [1.0] & {a="3"} [2.0]
          Time,load {avg}~1704200700,1 => load {avg} [1.0]
          host,t,v~a,1704200700,1~b,1704200700,2~a,1704200760,3 => v{host="a"} [1.0, 3.0] & v{host="b"} [2.0]
          t,code,v~1704200700,2xx,1~1704200700,5xx,2 => v{code="2xx"} [1.0] & v{code="5xx"} [2.0]
          t,ip,v~1704200700,192.168.100.200,1 => v{ip="192.168.100.200"} [1.0]
          t,__name__,v~1704200700,up,1 => up [1.0]
          time,created,v~12,2024-01-02,1~9,2024-01-03,2 => time [12.0, 9.0] & v [1.0, 2.0]
          t,v~1704200700,1~1704200760,2~1704200820,3~1704200760,4 => v [1.0, 2.0, 4.0, 3.0]
          t,v~1704200820,1~1704200760,2~1704200760,3~1704200700,4 => v [4.0, 3.0, 2.0, 1.0]
          """)
  void columnsBecomeSeries(String text, String expected) {
    assertThat(String.join(" & ", values(read(text)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          time,value~ => a header but no rows
          ,,~,,~ => the file is empty
          1~2~3 => line 1: '1' is a single column
          a,b~1,2~3,4 => --time-column (reader key time_column)
          start,end,v~2024-01-01,2024-01-02,1 => columns 1, 2 could each be the time
          time,v~soon,1~1704200700,2~1704200760,3 => line 2: 'soon' in column 1 is not a time
          soon,1~1704200700,2~1704200760,3 => line 1: 'soon' in column 1 is not a time
          time,v~soon,1~later,2 => line 2: 'soon' in column 1 is not a time
          time,v~,1~1704200700,2 => line 2: the row ',1' has no time
          time,v~1704200700,1~Total,1~1704200760,2 => line 3: 'Total' in column 1 is not a time
          time,v~2024-01-02,1~2024-01-32,2 => line 3: '2024-01-32' in column 1 is not a time
          time,v~2024-01-02 13:05,1~2024-01-02 13:0 => line 3: '2024-01-02 13:0'
          time,v~1704200700,1~17042 => line 3: the time '17042' is a small number
          time,v~1704200700,1~1704200760,1,5 => line 3: '1704200760,1,5' has 3 cells
          time,v~1704200700,1~1704200760,about 2 => line 3: 'about 2' in column 'v' is not a number
          time,v~1704200700,up~1704200760,down => line 2: 'up' in column 'v' is not a number
          t,v,host~1704200700,1,"a~1704200760,2,b~ => line 2: the quote before
          """)
  void badTablesAreRefusedWithTheCause(String text, String expected) {
    assertThat(refusal(() -> read(text))).contains(expected);
  }

  @Test
  void optionsChooseColumnsByHeaderOrPosition() {
    String text = "start,end,a,b,c~2024-01-01,2024-01-02,1,2,3";
    FileOptions options = FileOptions.DEFAULT.withTimeColumn("END");

    assertThat(points(read(text, options.withValueColumns(List.of("b")))))
        .containsExactly("2024-01-02T00:00:00Z=2.0");
    assertThat(values(read(text, options.withTimeColumn("1").withValueColumns(List.of("5", "A")))))
        .containsExactly("c [3.0]", "a [1.0]");
    assertThat(refusal(() -> read(text, options.withTimeColumn("x"))))
        .contains("--time-column", "'x'");
    assertThat(refusal(() -> read(text, options.withValueColumns(List.of("x")))))
        .contains("--value-column", "'x'", "column 'a'");
  }

  @Test
  void foreignBytesPassInAHeaderButNotInALabel() {
    byte[] header = "Zeit;Größe\n02.01.2024;1,5\n".getBytes(ISO_8859_1);
    byte[] label = "Zeit;Ort;Wert\n02.01.2024;Köln;1,5\n".getBytes(ISO_8859_1);

    assertThat(points(read(header, FileOptions.DEFAULT)))
        .containsExactly("2024-01-02T00:00:00Z=1.5");
    assertThat(refusal(() -> read(label, FileOptions.DEFAULT))).contains("line 2", "--encoding");
    assertThat(values(read(label, FileOptions.DEFAULT.withCharset(ISO_8859_1))))
        .containsExactly("Wert{Ort=\"Köln\"} [1.5]");
  }

  @Test
  void utf16IsReadOnceItIsNamed() {
    byte[] bytes = "time\tv\n1704200700\t1\n".getBytes(UTF_16);

    assertThat(refusal(() -> read(bytes, FileOptions.DEFAULT))).contains("--encoding UTF-16");
    assertThat(values(read(bytes, FileOptions.DEFAULT.withCharset(UTF_16))))
        .containsExactly("v [1.0]");
  }
}
