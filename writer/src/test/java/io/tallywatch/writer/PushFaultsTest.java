package io.tallywatch.writer;

import static io.tallywatch.writer.Samples.batch;
import static io.tallywatch.writer.Samples.minutesAgo;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.compress.snappy.SnappyDecompressor;
import io.tallywatch.core.Batch;
import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.PointsRefusedException;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TallywatchException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.QueueDispatcher;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the real test servers cannot be made to do or show. */
class PushFaultsTest {
  @AutoClose private final MockWebServer server = new MockWebServer();
  private final QueueDispatcher replies = new QueueDispatcher();
  private final Batch batch = Samples.withGaps("a", minutesAgo(1));
  private Connection connection;

  @BeforeEach
  void start() throws IOException {
    replies.setFailFast(reply(204, ""));
    server.setDispatcher(replies);
    server.start(InetAddress.getLoopbackAddress(), 0);
    connection = Connection.to("http://127.0.0.1:" + server.getPort());
  }

  @ParameterizedTest
  @ValueSource(strings = {"import", "write"})
  void retrySendsTheSameBytes(String api) throws InterruptedException {
    replies.enqueue(reply(503, "busy"));

    write(api, PushSettings.of(connection), batch);

    assertThat(server.getRequestCount()).isEqualTo(2);
    assertThat(server.takeRequest().getBody()).isEqualTo(server.takeRequest().getBody());
  }

  @ParameterizedTest
  @CsvSource({
    "import, 500, down, UNAVAILABLE, 2",
    "write, 500, down, UNAVAILABLE, 2",
    "write, 429, slow down, UNAVAILABLE, 2",
    "import, 401, no, UNAUTHORIZED, 1",
    "write, 401, no, UNAUTHORIZED, 1",
    "write, 400, unsupported path requested, WRONG_ENDPOINT, 1",
    "import, 200, <html>Sign in, WRONG_ENDPOINT, 1",
    "write, 200, <html>Sign in, WRONG_ENDPOINT, 1"
  })
  void failureIsNeitherSuccessNorRefusal(
      String api, int status, String body, ErrorKind kind, int requests) {
    replies.setFailFast(
        reply(status, body).newBuilder().setHeader("Content-Type", "text/html").build());

    assertThatThrownBy(() -> write(api, PushSettings.of(connection), batch))
        .isInstanceOfSatisfying(
            TallywatchException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    assertThat(server.getRequestCount()).isEqualTo(requests);
  }

  @ParameterizedTest
  @ValueSource(strings = {"import", "write"})
  void batchWithNoFiniteValueSendsNothing(String api) {
    write(api, PushSettings.of(connection), batch("a", Labels.EMPTY, 1, Double.NaN));
    write(api, PushSettings.of(connection), new Batch());

    assertThat(server.getRequestCount()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"import", "write"})
  void tenantAndPathShapeTheUrl(String api) throws InterruptedException {
    write(api, PushSettings.of(connection.withTenant("7:1")), batch);
    write(api, PushSettings.of(connection).withPath("/push"), batch);

    assertThat(server.takeRequest().getTarget()).isEqualTo("/insert/7:1/prometheus/api/v1/" + api);
    assertThat(server.takeRequest().getTarget()).isEqualTo("/push");
  }

  @ParameterizedTest
  @CsvSource({"NONE,", "GZIP, gzip"})
  void requestsAreCompressedOnlyOnRequest(PushSettings.Compression compression, String encoding)
      throws InterruptedException {
    write("import", PushSettings.of(connection).withCompression(compression), batch);

    assertThat(server.takeRequest().getHeaders().get("Content-Encoding")).isEqualTo(encoding);
  }

  @Test
  void remoteWriteSortsTheNameAmongTheLabels() throws InterruptedException {
    write(
        "write", PushSettings.of(connection), batch("m", Labels.of("Zone", "1", "app", "2"), 1, 1));

    RecordedRequest request = server.takeRequest();
    byte[] block = request.getBody().toByteArray();
    byte[] plain = new byte[SnappyDecompressor.getUncompressedLength(block, 0)];
    new SnappyDecompressor().decompress(block, 0, block.length, plain, 0, plain.length);
    assertThat(new String(plain, ISO_8859_1)).containsSubsequence("Zone", "__name__", "app");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out of bounds", "out of order sample"})
  void serverThatRefusesEverythingGetsBoundedRequests(String words) {
    // On a connection that stays open, Nagle's algorithm would delay each of the mock's replies.
    replies.setFailFast(reply(400, words).newBuilder().setHeader("Connection", "close").build());
    Batch large = Samples.many("a", 200, minutesAgo(30), new double[500]);

    assertThatThrownBy(() -> write("write", PushSettings.of(connection), large))
        .isInstanceOfSatisfying(
            PointsRefusedException.class, e -> assertThat(e.points()).isEqualTo(100_000));
    assertThat(server.getRequestCount()).isBetween(2, 2 + 3 * Delivery.STAGE_REQUESTS);
  }

  @Test
  void aLabelNameThatPrometheus2DropsGetsOneWarning() {
    try (Sink sink = new RemoteWriteSink(PushSettings.of(connection))) {
      List<String> warnings =
          Warnings.during(
              () -> {
                for (String name : List.of("_Zone9", "k8s.pod", "k8s.node")) {
                  sink.write(batch("m", Labels.of(name, "a.b"), 1, 1));
                }
              });

      assertThat(warnings).singleElement().asString().contains("k8s.pod");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "3d, 2d, -4, maxBackfillAge=3d",
    "0, 2d, -40, retentionPeriod=1",
    "0, 5d, 6, 5d ahead"
  })
  void newerServersLimitsOnTimesAreHeeded(String age, String future, int days, String words) {
    String flags =
        """
        flag{name="retentionPeriod", value="1", is_set="false"} 1
        flag{name="maxBackfillAge", value="%s", is_set="true"} 1
        flag{name="futureRetention", value="%s", is_set="true"} 1
        """;
    replies.enqueue(reply(204, ""));
    replies.enqueue(reply(200, flags.formatted(age, future)));
    Batch outside = batch("m", Labels.EMPTY, minutesAgo(-days * 1_440), 1);

    assertThatThrownBy(() -> write("import", PushSettings.of(connection), outside))
        .isInstanceOf(PointsRefusedException.class)
        .hasMessageContaining(words);
  }

  private static void write(String api, PushSettings settings, Batch batch) {
    try (Sink sink =
        api.equals("import") ? new ImportSink(settings) : new RemoteWriteSink(settings)) {
      sink.write(batch);
    }
  }

  private static MockResponse reply(int status, String body) {
    return new MockResponse.Builder().code(status).body(body).build();
  }
}
