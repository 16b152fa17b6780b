package io.tallywatch.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults, clusters and versions that the real test servers cannot show. */
class FaultsTest {
  private static final Query QUERY = Query.of("q", "up", Duration.ofSeconds(1));
  private static final TimeRange RANGE = new TimeRange(1000, 8000);
  private static final String DATA =
      "'data':{'resultType':'matrix','result':[{'metric':{'a':'b'},'values':[[1,'1'],[99,'2']]}]}";
  private static final String BUILD_INFO = "/api/v1/status/buildinfo";

  private final MockWebServer server = new MockWebServer();
  private final Queue<MockResponse> replies = new ConcurrentLinkedQueue<>();
  private final Map<String, MockResponse> pages = new ConcurrentHashMap<>();
  private final List<HttpUrl> queries = new CopyOnWriteArrayList<>();
  private Connection connection;
  private Source source;

  @BeforeEach
  void start() throws IOException {
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            String path = request.getUrl().encodedPath();
            if (!path.endsWith("query_range")) {
              return pages.getOrDefault(path, reply(404, ""));
            }
            queries.add(request.getUrl());
            return replies.isEmpty() ? success("") : replies.remove();
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
    connection = Connection.to("http://127.0.0.1:" + server.getPort());
    source = new QueryRangeSource(QueryRangeSettings.of(connection));
  }

  @AfterEach
  void stop() {
    source.close();
    server.close();
  }

  private void use(QueryRangeSettings settings) {
    source.close();
    source = new QueryRangeSource(settings);
  }

  private static MockResponse reply(int status, String body) {
    return new MockResponse.Builder().code(status).body(body.replace('\'', '"')).build();
  }

  private static MockResponse success(String fields) {
    return reply(200, "{'status':'success'," + fields + DATA + "}");
  }

  private List<String> asked() {
    return queries.stream()
        .map(url -> url.queryParameter("start") + "-" + url.queryParameter("end"))
        .toList();
  }

  @Test
  void outlivesCutPartialAndBusyRepliesAndHandsOverOnlyTheWholeOne() {
    replies.add(
        success("").newBuilder().onResponseBody(SocketEffect.ShutdownConnection.INSTANCE).build());
    replies.add(success("'isPartial':true,"));
    replies.add(reply(503, "busy"));

    assertThat(Piece.read(source, QUERY, RANGE))
        .containsExactly(new Piece(Labels.of("a", "b"), List.of(1000L), List.of(1.0)));
    assertThat(asked()).containsExactly("1-8", "1-8", "1-8", "1-8");
  }

  @Test
  void givesUpAfterItsRetries() {
    use(QueryRangeSettings.of(connection).withRetries(1));
    replies.addAll(List.of(reply(200, "{'status'"), reply(200, "{'status'")));

    assertThatThrownBy(() -> Piece.read(source, QUERY, RANGE))
        .hasMessageContainingAll("query 'q'", connection.toString(), "cut its reply short");
  }

  @Test
  void reportsARefusedConnectionAndNeverGuessesTheLag() {
    use(QueryRangeSettings.of(connection).withRetries(0));
    server.close();

    assertThatThrownBy(() -> Piece.read(source, QUERY, RANGE))
        .hasMessageContainingAll("query 'q'", "cannot be reached");
    assertThatThrownBy(source::lag).hasMessageContaining("cannot be reached");
  }

  @Test
  void theReceiversFailurePassesThroughWithNoRetry() {
    TallywatchException failure =
        new TallywatchException(ErrorKind.UNAVAILABLE, "the sink is down");

    assertThatThrownBy(
            () ->
                source.read(
                    QUERY,
                    RANGE,
                    series -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(queries).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "422, the response contains more than -search.maxResponseSeries=10 time series",
    "503, query timed out in expression evaluation",
    "422, too big time range selected; it cannot exceed -search.maxQueryTimeRange=24h0m0s",
    "504, gateway"
  })
  void halvesAndRemembersTheSizeThatWorked(int status, String error) {
    replies.add(reply(status, "{'status':'error','error':'" + error + "'}"));

    Piece.read(source, QUERY, RANGE);
    Piece.read(source, QUERY, RANGE);
    Piece.read(source, Query.of("other", "up", QUERY.step()), RANGE);

    assertThat(asked()).containsExactly("1-8", "1-4", "5-8", "1-4", "5-8", "1-8");
  }

  @Test
  void halvesAfterItsOwnTimeOut() {
    use(QueryRangeSettings.of(connection.withTimeout(Duration.ofSeconds(2))));
    replies.add(new MockResponse.Builder().onResponseStart(SocketEffect.Stall.INSTANCE).build());

    Piece.read(source, QUERY, RANGE);

    assertThat(asked()).containsExactly("1-8", "1-4", "5-8");
  }

  @Test
  void wideQueriesGetShortChunksAndALimitIsTriedAgainLater() {
    ChunkSizer sizer = new ChunkSizer();
    sizer.worked(1440, 100_000, false);
    assertThat(sizer.next()).isEqualTo(200);

    sizer.worked(50, 100_000, true);
    for (int i = 0; i < 16; i++) {
      assertThat(sizer.next()).isEqualTo(50);
      sizer.worked(50, 100_000, false);
    }

    assertThat(sizer.next()).isEqualTo(100);
  }

  @Test
  void anUnknownServerIsAskedForTenThousandPointsAtMost() {
    Piece.read(source, QUERY, new TimeRange(1000, 12_000_000));

    assertThat(asked()).containsExactly("1-1440", "1441-11440", "11441-12000");
  }

  @Test
  void aQuerysTenantChoosesThePathAndLabelsTheSeries() {
    Query query = new Query("q", "up", QUERY.step(), "7", 0);
    assertThatThrownBy(() -> Piece.read(source, query, RANGE)).hasMessageContaining("tenant_id");
    use(QueryRangeSettings.of(connection.withTenant("multitenant")));

    assertThat(Piece.read(source, query, RANGE).get(0).labels())
        .isEqualTo(Labels.of("a", "b", "vm_account_id", "7", "vm_project_id", "0"));
    assertThat(queries.get(0).encodedPath()).isEqualTo("/select/7/prometheus/api/v1/query_range");
    assertThat(queries.get(0).query())
        .contains("deny_partial_response=1", "latency_offset=1ms", "nocache=1");
    assertThatThrownBy(
            () -> Piece.read(source, new Query("q", "up", QUERY.step(), "../1", 0), RANGE))
        .hasMessageContaining("tenant_id must be");
  }

  @ParameterizedTest
  @CsvSource({
    "{}, v1.79.5, 1m30s, PT1M30S",
    "{}, v1.79.5, 0s, PT1S",
    "{}, v1.85.2, 30s, PT0.001S",
    "{}, v1.110.0,, PT30S",
    "{\"version\":\"2.24.0\"},,, PT0.001S",
    "{\"version\":\"2.24.0\" \"revision\":\"a\"},,, PT0S",
  })
  void lagFollowsWhatTheServerHonours(String build, String version, String flag, Duration lag) {
    pages.put(BUILD_INFO, reply(200, "{'status':'success','data':" + build + "}"));
    if (version != null) {
      String flags =
          flag == null ? "" : "flag{name='search.latencyOffset', value='" + flag + "'} 1\n";
      pages.put(
          "/metrics", reply(200, "vm_app_version{short_version='" + version + "'} 1\n" + flags));
    }

    assertThat(source.lag()).isEqualTo(lag);
  }

  @Test
  void aFailedDiscoveryIsNotRemembered() {
    pages.put(BUILD_INFO, reply(503, "starting"));
    assertThat(source.lag()).hasSeconds(30);

    pages.put(BUILD_INFO, reply(200, "{'data':{'revision':'a'}}"));
    assertThat(source.lag()).isZero();

    pages.clear();
    assertThat(source.lag()).isZero();
  }

  @Test
  void anUnknownServerThatRejectsABrokenFilterGetsTheRealOnes() {
    use(QueryRangeSettings.of(connection).withExtraFilters(List.of("{a=\"b&c\"}")));
    replies.add(reply(422, "cannot parse"));

    Piece.read(source, QUERY, RANGE);
    Piece.read(source, QUERY, RANGE);

    assertThat(queries)
        .extracting(url -> url.queryParameter("extra_filters[]"))
        .containsExactly("{", "{a=\"b&c\"}", "{a=\"b&c\"}");
  }

  @Test
  void logsARepeatedWarningOnce() {
    Logger logger = Logger.getLogger("tallywatch.reader.vm");
    List<String> logged = new ArrayList<>();
    logger.setFilter(record -> !logged.add(record.getMessage()));
    try {
      for (int i = 0; i < 2; i++) {
        replies.add(success("'warnings':['remote read\\nfailed'],"));
        Piece.read(source, QUERY, RANGE);
      }
    } finally {
      logger.setFilter(null);
    }

    assertThat(logged).containsExactly("query 'q': the server warns: remote read failed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {",'warnings':['a store is down']}", ",'isPartial':true}", ",'warn"})
  void aStrictSourceNeverSucceedsWithSeriesFromAReplyThatFailed(String ending) {
    source.close();
    source = QueryRangeSource.strict(QueryRangeSettings.of(connection));
    replies.add(reply(503, "busy"));
    replies.add(reply(200, "{'status':'success'," + DATA + ending));

    assertThatThrownBy(() -> Piece.read(source, QUERY, RANGE))
        .isInstanceOf(TallywatchException.class);
    assertThat(queries).hasSize(2);
  }

  @Test
  void aStrictSourceFailsOnAWarningAndOnARangeYetToCome() {
    source.close();
    source = QueryRangeSource.strict(QueryRangeSettings.of(connection).withRetries(0));
    replies.add(success("'warnings':['remote read failed'],"));
    long tomorrow = System.currentTimeMillis() + 86_400_000;

    assertThatThrownBy(() -> Piece.read(source, QUERY, RANGE))
        .hasMessageContaining("may not be whole (remote read failed)");
    assertThatThrownBy(() -> Piece.read(source, QUERY, new TimeRange(tomorrow, tomorrow)))
        .hasMessageContaining("has no final points");
    assertThat(queries).hasSize(1);
  }

  @Test
  void aRangeBeforeTheRetentionIsNotAskedForAgain() {
    replies.add(
        reply(
            503,
            "is outside the allowed -retentionPeriod=1 according to -denyQueriesOutsideRetention"));

    assertThatThrownBy(() -> Piece.read(source, QUERY, RANGE))
        .hasMessageContaining("shorten fit_window");
    assertThat(queries).hasSize(1);
  }
}
