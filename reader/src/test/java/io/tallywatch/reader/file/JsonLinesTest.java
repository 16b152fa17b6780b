package io.tallywatch.reader.file;

import static io.tallywatch.reader.file.Fixture.read;
import static io.tallywatch.reader.file.Fixture.refusal;
import static io.tallywatch.reader.file.Fixture.values;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonLinesTest {
  private static final String EXPORT =
      """
      {"metric":{"__name__":"up","job":"a\\"ü"},"values":[3,null],"timestamps":[3000,4000]}
      {"metric":{"job":"b"},"values":["NaN","Infinity","-Infinity",1e3],"timestamps":[1,2,3,4]}

      {"timestamps":[1000,3000],"values":[1,2],"metric":{"job":"a\\"ü","__name__":"up"}}
      """;

  @Test
  void aSeriesIsPutTogetherFromLinesInAnyOrder() throws IOException {
    var series = read(Fixture.gzip(EXPORT), FileOptions.DEFAULT);

    assertThat(values(series))
        .containsExactly(
            "up{job=\"a\\\"ü\"} [1.0, 3.0, 2.0, NaN]",
            "{job=\"b\"} [NaN, Infinity, -Infinity, 1000.0]");
    assertThat(series.get(0).time(3)).isEqualTo(4000);
  }

  @Test
  void commentsAndTrailingCommasChangeNothing() {
    assertThat(values(read("# exported~" + EXPORT.replace("]}", "],}"))))
        .isEqualTo(values(read(EXPORT)));
  }

  @Test
  void timestampsInAnotherUnitAreRefused() {
    String line = "{\"metric\":{},\"values\":[1],\"timestamps\":[1704200700@]}";

    assertThat(refusal(() -> read(line.replace("@", "")))).contains("1970", "milliseconds");
    assertThat(refusal(() -> read(line.replace("@", "000000")))).contains("milliseconds");
  }

  @Test
  void unquotedInfinitiesAreValuesAndQuotedOnesStayText() {
    String line =
        """
        {"metric":{"a":"\\"+Inf\\\\","le":"+Inf"},"timestamps":[1,2,3,4,5,6],\
        "values":[+Inf,-Inf,-Infinity,Infinity,NaN,100000000000000000000]}
        """;

    assertThat(values(read(line)))
        .containsExactly(
            "{a=\"\\\"+Inf\\\\\",le=\"+Inf\"}"
                + " [Infinity, -Infinity, -Infinity, Infinity, NaN, 1.0E20]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          {"metric":{},"values":[1,2],"timestamps":[1]} => 2 values for 1 timestamps
          {"metric":{},"values":["high"],"timestamps":[1]} => value 'high' is not a number
          {"metric":{},"values":[1],"timestamps":[1.5]} => timestamp '1.5'
          {"metric":{},"values":[1]} => "timestamps" is missing
          {"status":"success","data":{}} => "metric" is missing
          {"metric":{},"values":[1, => broken or cut short
          done => broken or cut short
          """)
  void aBadLineIsNamed(String line, String expected) {
    assertThat(refusal(() -> read(EXPORT + line))).contains("line 5", expected);
  }
}
