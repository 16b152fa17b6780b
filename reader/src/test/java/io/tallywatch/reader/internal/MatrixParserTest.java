package io.tallywatch.reader.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.sun.management.ThreadMXBean;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.reader.Piece;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatrixParserTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int BUFFER = 64 * 1024;

  @Property(seed = "1")
  void agreesWithJackson(@ForAll long seed) throws IOException {
    byte[] reply = reply(new Random(seed), 30);

    assertThat(parse(reply)).isEqualTo(jackson(reply));
  }

  @Property(tries = 6, seed = "1")
  void agreesWithJacksonWhereverItsBufferEnds(@ForAll long seed) throws IOException {
    byte[] reply = reply(new Random(seed), 4);
    List<Piece> expected = jackson(reply);
    for (int cut = 0; cut < reply.length; cut++) {
      byte[] padded = new byte[BUFFER - cut + reply.length];
      Arrays.fill(padded, (byte) ' ');
      System.arraycopy(reply, 0, padded, BUFFER - cut, reply.length);

      assertThat(parse(padded)).isEqualTo(expected);
    }
  }

  @Property(tries = 12, seed = "1")
  void everyTruncationIsABadReplyAndNeverHalfASeries(@ForAll long seed) throws IOException {
    byte[] reply = reply(new Random(seed), 4);
    List<Piece> whole = jackson(reply);
    for (int length = 0; length < reply.length; length++) {
      List<Piece> seen = new ArrayList<>();

      assertThat(failure(Arrays.copyOf(reply, length), seen).kind()).isEqualTo(ErrorKind.BAD_REPLY);
      assertThat(seen).isEqualTo(whole.subList(0, seen.size()));
    }
  }

  @Property(tries = 1000, seed = "1")
  void damageGivesOnlyExpectedFailures(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] reply = reply(random, 3);
    reply[random.nextInt(reply.length)] = (byte) "\0\"\\[]{},:.-e9ÿ".charAt(random.nextInt(14));

    TallywatchException failure = failure(reply, new ArrayList<>());

    if (failure != null) {
      assertThat(failure.kind()).isIn(ErrorKind.BAD_REPLY, ErrorKind.WRONG_ENDPOINT);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <!DOCTYPE html>                                         | WRONG_ENDPOINT | a web page
          OK                                                      | WRONG_ENDPOINT | other than
          {'status':200,'data':[]}                                | WRONG_ENDPOINT | no query result
          {'status':'success','data':{'resultType':'vector'}}     | WRONG_ENDPOINT | no matrix
          {'status':'success','isPartial':true,'data':{}}         | BAD_REPLY      | partial
          {'data':{'result':[{'values':[[2,'1'],[1,'1']]}]}}      | BAD_REPLY      | time order
          {'data':{'result':[{'values':[[1,'one']]}]}}            | BAD_REPLY      | numeric
          {'data':{'result':[{'values':[[1700000000000,'1']]}]}}  | BAD_REPLY      | in seconds
          {'data':{'result':[{'metric':{}}]}}                     | BAD_REPLY      | 'values'
          """)
  void saysWhatIsWrong(String reply, ErrorKind kind, String words) {
    TallywatchException failure = failure(bytes(reply), new ArrayList<>());

    assertThat(failure.kind()).isEqualTo(kind);
    assertThat(failure).hasMessageContaining(words);
  }

  @Test
  void refusesRepliesPastItsLimits() {
    String series = "{'data':{'result':[{";
    for (String reply :
        List.of(
            "{'x':" + "[".repeat(100_000),
            "{'x':'" + "a".repeat(2 << 20),
            series + "'metric':{" + "'a':'b',".repeat(1001),
            series + "'metric':{" + ("'a':'" + "b".repeat(9000) + "',").repeat(200),
            series + "'values':[" + "[1,'1'],".repeat(1_000_001))) {
      assertThat(failure(bytes(reply), new ArrayList<>()).kind())
          .isEqualTo(ErrorKind.LIMIT_EXCEEDED);
    }
  }

  @Test
  void keepsTheRangeAddsLabelsAndReportsTheRest() throws IOException {
    byte[] reply =
        bytes(
            """
            {'status':'success','warnings':['slow'],'data':{'result':[
              {'metric':{'t':'theirs','z':'1'},'values':[[1,'1'],[2,'2'],[3,'3']]},
              {'metric':{'i':'outside'},'values':[[3,'3']]},
              {'metric':{},'histograms':[[2,{'count':'1'}]]}]}}
            """);
    List<Piece> seen = new ArrayList<>();

    MatrixParser.Summary summary =
        MatrixParser.parse(
            new ByteArrayInputStream(reply),
            new TimeRange(2000, 2000),
            Labels.of("t", "ours"),
            Piece.into(seen));

    assertThat(seen)
        .containsExactly(new Piece(Labels.of("t", "ours", "z", "1"), List.of(2000L), List.of(2.0)));
    assertThat(summary).isEqualTo(new MatrixParser.Summary(1, 1, List.of("slow"), null));
  }

  @Test
  void allocatesNothingPerPoint() throws IOException {
    String points =
        IntStream.range(0, 500)
            .mapToObj(i -> "[%d,'%s']".formatted(1_700_000_000 + i, i % 9 == 0 ? "NaN" : i / 7.0))
            .collect(Collectors.joining(","));
    String series = "{'metric':{'a':'b'},'values':[" + points + "]}";
    byte[] reply =
        bytes(
            "{'status':'success','data':{'result':["
                + String.join(",", Collections.nCopies(2000, series))
                + "]}}");
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    MatrixParser.parse(new ByteArrayInputStream(reply), unused -> {});

    long before = threads.getCurrentThreadAllocatedBytes();
    int count = MatrixParser.parse(new ByteArrayInputStream(reply), unused -> {}).series();

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(500 * 2000);
    assertThat(count).isEqualTo(2000);
  }

  private static byte[] bytes(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  private static List<Piece> parse(byte[] reply) throws IOException {
    List<Piece> seen = new ArrayList<>();
    MatrixParser.parse(new ByteArrayInputStream(reply), Piece.into(seen));
    return seen;
  }

  private static TallywatchException failure(byte[] reply, List<Piece> seen) {
    return catchThrowableOfType(
        TallywatchException.class,
        () -> MatrixParser.parse(new ByteArrayInputStream(reply), Piece.into(seen)));
  }

  private static List<Piece> jackson(byte[] reply) throws IOException {
    List<Piece> pieces = new ArrayList<>();
    for (JsonNode series : JSON.readTree(reply).at("/data/result")) {
      Map<String, String> labels = new HashMap<>();
      series.get("metric").forEachEntry((name, value) -> labels.put(name, value.asText()));
      Piece piece = new Piece(Labels.of(labels), new ArrayList<>(), new ArrayList<>());
      for (JsonNode point : series.get("values")) {
        piece.times().add(Math.round(point.get(0).asDouble() * 1000));
        piece.values().add(Double.valueOf(point.get(1).asText().replace("Inf", "Infinity")));
      }
      if (!piece.times().isEmpty()) {
        pieces.add(piece);
      }
    }
    return pieces;
  }

  private static byte[] reply(Random random, int size) throws IOException {
    List<Object> result = new ArrayList<>();
    for (int s = random.nextInt(size); s >= 0; s--) {
      Map<String, String> labels = new LinkedHashMap<>();
      for (int l = random.nextInt(6); l > 0; l--) {
        labels.put(text(random), text(random));
      }
      List<Object> points = new ArrayList<>();
      long millis = 1_700_000_000_000L * (random.nextInt(4) - 1);
      for (int p = random.nextInt(size * 2); p > 0; p--) {
        millis += random.nextBoolean() ? 60_000 : random.nextInt(2000);
        BigDecimal seconds = BigDecimal.valueOf(millis, 3).stripTrailingZeros();
        Object time =
            random.nextInt(8) == 0
                ? (Object) seconds.doubleValue()
                : new BigDecimal(seconds.toPlainString());
        points.add(List.of(time, value(random)));
      }
      result.add(shuffled(random, "metric", labels, "values", points));
    }
    Object data = shuffled(random, "resultType", "matrix", "result", result);
    ObjectWriter writer =
        random.nextInt(4) == 0 ? JSON.writerWithDefaultPrettyPrinter() : JSON.writer();
    writer = random.nextBoolean() ? writer.with(JsonWriteFeature.ESCAPE_NON_ASCII) : writer;
    return writer
        .writeValueAsString(shuffled(random, "status", "success", "data", data))
        .getBytes(UTF_8);
  }

  private static Object shuffled(Random random, String a, Object first, String b, Object second) {
    List<Map.Entry<String, Object>> fields = new ArrayList<>();
    fields.add(Map.entry(a, first));
    fields.add(Map.entry(b, second));
    if (random.nextBoolean()) {
      fields.add(
          Map.entry("stats", Arrays.asList(Map.of("result", text(random)), -1.5e-9, true, null)));
    }
    Collections.shuffle(fields, random);
    Map<String, Object> object = new LinkedHashMap<>();
    fields.forEach(field -> object.put(field.getKey(), field.getValue()));
    return object;
  }

  private static String text(Random random) {
    List<String> parts =
        List.of("a", "a", "b", "B", "_", "]}", " ", "\"", "\\", "\n", "\0", "ÿ", "日", "😀");
    return random
        .ints(random.nextInt(4), 0, parts.size())
        .mapToObj(parts::get)
        .collect(Collectors.joining());
  }

  private static String value(Random random) {
    return switch (random.nextInt(6)) {
      case 0 -> List.of("NaN", "+Inf", "-Inf", "0", "-0", "1e+30", "5e-324").get(random.nextInt(7));
      case 1 -> Double.toString(Double.longBitsToDouble(random.nextLong()));
      case 2 -> BigDecimal.valueOf(random.nextGaussian() * 1e30).toPlainString();
      default ->
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
              .toPlainString();
    };
  }
}
