package io.tallywatch.app.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tallywatch.console.Words;
import io.tallywatch.core.Series;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;

/** Writes series as Prometheus' range queries give them. */
public final class Matrix {
  private Matrix() {}

  public static void write(JsonGenerator json, List<Series> all) throws IOException {
    json.writeStartObject();
    json.writeStringField("status", "success");
    json.writeObjectFieldStart("data");
    json.writeStringField("resultType", "matrix");
    json.writeArrayFieldStart("result");
    for (Series series : all) {
      json.writeStartObject();
      json.writeObjectField("metric", series.labels().toMap());
      json.writeArrayFieldStart("values");
      for (int i = 0; i < series.size(); i++) {
        json.writeStartArray();
        json.writeNumber(Words.exact(BigDecimal.valueOf(series.time(i), 3)));
        json.writeString(
            Double.toString(series.value(i))
                .replace("-Infinity", "-Inf")
                .replace("Infinity", "+Inf"));
        json.writeEndArray();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
    json.writeEndObject();
  }
}
