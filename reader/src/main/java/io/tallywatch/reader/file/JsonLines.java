package io.tallywatch.reader.file;

import static io.tallywatch.reader.file.TextFile.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.TallywatchException;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads what VictoriaMetrics' {@code /api/v1/export} writes. */
final class JsonLines {
  // A brace alone could also open a CSV header such as {job="a"}.
  private static final Pattern START =
      Pattern.compile("(\\s*+(#|//|```).*+)*+\\s*+\\[?\\s*+\\{\\s*+(\"[^\"]*+\"\\s*+:|})");
  private static final String SHAPE =
      "; each line must be {\"metric\":{...},\"values\":[...],\"timestamps\":[...]},"
          + " as /api/v1/export writes it";

  private final TextFile file;
  private final Budget budget;
  private final JsonParser json;
  private final Map<Labels, Points> series = new LinkedHashMap<>();
  private long[] times = new long[64];
  private double[] values = new double[64];
  private long line = 1;
  private boolean warnedOfCharset;

  private JsonLines(TextFile file, Budget budget, JsonParser json) {
    this.file = file;
    this.budget = budget;
    this.json = json;
  }

  static boolean isStartOf(String head) {
    return START.matcher(head).lookingAt();
  }

  static List<Series> read(TextFile file, Budget budget) throws IOException {
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_YAML_COMMENTS, JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();
    try (JsonParser json = factory.createParser(new BareInfinities(file.open()))) {
      return new JsonLines(file, budget, json).readAll();
    }
  }

  private List<Series> readAll() throws IOException {
    try {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        // Tools such as jq wrap the lines in a list.
        if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
          line = json.currentTokenLocation().getLineNr();
          readLine();
          line = 0;
        }
      }
    } catch (JsonProcessingException e) {
      line = line > 0 ? line : json.currentLocation().getLineNr();
      throw error("the JSON is broken or cut short (" + quote(e.getOriginalMessage()) + ")");
    }
    if (series.isEmpty()) {
      throw file.error("the file holds no points");
    }
    List<Series> all =
        series.values().stream().map(points -> points.toSeries(ZoneOffset.UTC)).toList();
    checkUnit(all);
    return all;
  }

  /** Recent times in another unit would pass for early 1970, or for thousands of years hence. */
  private void checkUnit(List<Series> all) {
    long first = all.stream().mapToLong(s -> s.time(0)).min().orElseThrow();
    long last = all.stream().mapToLong(s -> s.time(s.size() - 1)).max().orElseThrow();
    if ((first >= 1e9 && last < 1e10) || last >= 1e14) {
      throw file.error(
          "timestamp %d would be %s; write timestamps in Unix milliseconds"
              .formatted(last, Instant.ofEpochMilli(last)));
    }
  }

  private void readLine() throws IOException {
    expect(JsonToken.START_OBJECT, "an object");
    Labels labels = null;
    int timeCount = -1;
    int valueCount = -1;
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      json.nextToken();
      switch (key.toLowerCase(Locale.ROOT)) {
        case "metric" -> labels = readLabels();
        case "timestamps" -> timeCount = readTimes();
        case "values" -> valueCount = readValues();
        default -> json.skipChildren();
      }
    }
    if (labels == null) {
      throw error("\"metric\" is missing");
    }
    if (timeCount < 0 || valueCount < 0) {
      throw error((timeCount < 0 ? "\"timestamps\"" : "\"values\"") + " is missing");
    }
    if (timeCount != valueCount) {
      throw error("there are %d values for %d timestamps".formatted(valueCount, timeCount));
    }
    if (timeCount > 0) {
      Points points = series.computeIfAbsent(labels, this::newSeries);
      for (int i = 0; i < timeCount; i++) {
        points.add(times[i], values[i]);
      }
    }
  }

  private Points newSeries(Labels labels) {
    budget.addSeries(labels.encodedLength());
    return new Points(labels);
  }

  private Labels readLabels() throws IOException {
    expect(JsonToken.START_OBJECT, "an object of labels");
    Map<String, String> labels = new HashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      if (!token.isScalarValue()) {
        throw error("label " + quote(name) + " must be text");
      }
      String value = token == JsonToken.VALUE_NULL ? "" : json.getText();
      if (!warnedOfCharset && value.indexOf(TextFile.UNDECODED) >= 0) {
        file.warn("line " + line + ": " + file.notInCharset(value));
        warnedOfCharset = true;
      }
      labels.put(name, value);
    }
    return Labels.of(labels);
  }

  private int readTimes() throws IOException {
    expect(JsonToken.START_ARRAY, "a list of timestamps");
    int count = 0;
    while (json.nextToken() != JsonToken.END_ARRAY) {
      if (!json.currentToken().isNumeric() || json.getDoubleValue() != json.getLongValue()) {
        throw error("timestamp " + quote(json.getText()) + " is not in whole Unix milliseconds");
      }
      if (count == times.length) {
        budget.addPoints(count / 2);
        times = Arrays.copyOf(times, count * 2);
      }
      times[count++] = json.getLongValue();
    }
    return count;
  }

  private int readValues() throws IOException {
    expect(JsonToken.START_ARRAY, "a list of values");
    int count = 0;
    while (json.nextToken() != JsonToken.END_ARRAY) {
      budget.addPoints(1);
      if (count == values.length) {
        values = Arrays.copyOf(values, count * 2);
      }
      values[count++] = json.currentToken().isNumeric() ? json.getDoubleValue() : spelledValue();
    }
    return count;
  }

  private double spelledValue() throws IOException {
    String text = json.getText();
    try {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "null", "nan" -> Double.NaN;
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        default -> Double.parseDouble(text);
      };
    } catch (NumberFormatException e) {
      throw error("value " + quote(text) + " is not a number");
    }
  }

  private void expect(JsonToken token, String what) throws IOException {
    if (json.currentToken() != token) {
      throw error("found " + quote(json.getText()) + " in place of " + what);
    }
  }

  private TallywatchException error(String problem) {
    return file.error(line, problem + SHAPE);
  }
}
