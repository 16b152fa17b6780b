package io.tallywatch.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.testkit.Prometheus;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RealServersTest {
  private static final long MINUTE = 60_000;
  private static final long START = (System.currentTimeMillis() / MINUTE - 2000) * MINUTE;
  private static final TimeRange HOUR = new TimeRange(START, START + 59 * MINUTE);
  private static final Map<String, String> ODD =
      Map.of("__name__", "odd", "Zone", "a\"b\\c\nd<", "text", "Grüße 日本 😀");

  private static VictoriaMetrics vm;
  private static Prometheus prometheus;

  @BeforeAll
  static void start() {
    vm = VictoriaMetrics.startWithDefaults();
    prometheus = Prometheus.start(Prometheus.STOCK, "--query.max-samples=5000");
    vm.importSeries(
        List.of(
            RawSeries.of(ODD, START, MINUTE, 0.25, -3, 1234.5),
            RawSeries.of(Map.of("__name__", "load", "env", "a"), START, MINUTE, ramp(60)),
            RawSeries.of(Map.of("__name__", "load", "env", "b"), START, MINUTE, ramp(60)),
            RawSeries.of(Map.of("__name__", "load", "env", "c"), START, MINUTE, ramp(60))));
  }

  @AfterAll
  static void stop() {
    vm.close();
    prometheus.close();
  }

  static List<String> urls() {
    return List.of(vm.url(), prometheus.url());
  }

  private static double[] ramp(int size) {
    return IntStream.range(0, size).asDoubleStream().toArray();
  }

  private static Query query(String expr) {
    return Query.of("q", expr, Duration.ofMinutes(1));
  }

  private static List<Long> grid(long from, long step, int count) {
    return LongStream.range(0, count).map(i -> from + i * step).boxed().toList();
  }

  private static QueryRangeSettings at(String url) {
    return QueryRangeSettings.of(Connection.to(url));
  }

  private static List<Piece> read(QueryRangeSettings settings, Query query, TimeRange range) {
    try (Source source = new QueryRangeSource(settings)) {
      return Piece.read(source, query, range);
    }
  }

  private static TallywatchException failure(QueryRangeSettings settings, String expr) {
    return catchThrowableOfType(TallywatchException.class, () -> read(settings, query(expr), HOUR));
  }

  @Test
  void labelsAndValuesSurviveWithAndWithoutCompression() {
    for (QueryRangeSettings.Compression compression : QueryRangeSettings.Compression.values()) {
      assertThat(
              read(
                  at(vm.url()).withCompression(compression),
                  query("odd"),
                  new TimeRange(START, START + 2 * MINUTE)))
          .containsExactly(
              new Piece(Labels.of(ODD), grid(START, MINUTE, 3), List.of(0.25, -3.0, 1234.5)));
    }
  }

  @ParameterizedTest
  @MethodSource("urls")
  void aRangePastTheServersLimitGivesEveryStepOnce(String url) {
    TimeRange unaligned = new TimeRange(START - 999, START + 40_000 * 1000L - 1);
    QueryRangeSettings gzip = at(url).withCompression(QueryRangeSettings.Compression.GZIP);

    List<Piece> pieces = read(gzip, Query.of("q", "time()", Duration.ofSeconds(1)), unaligned);

    assertThat(Piece.allTimes(pieces)).isEqualTo(grid(START, 1000, 40_000));
    assertThat(pieces.get(0).times()).hasSize(1440);
    assertThat(pieces)
        .allSatisfy(p -> assertThat(p.values().get(0) * 1000).isEqualTo((double) p.times().get(0)));
  }

  @ParameterizedTest
  @MethodSource("urls")
  void stepsBelowASecondStayOnTheirGrid(String url) {
    Query query = new Query("q", "vector(1)", Duration.ofMillis(7), null, 3);
    // Between 2^31 s and 2^41 ms, many times lose a millisecond on their way through a double.
    long from = 2_150_000_000_000L / 7 * 7;

    List<Piece> pieces =
        read(
            at(url),
            Query.of("q", "vector(1)", query.step()),
            new TimeRange(START / 7 * 7, START / 7 * 7 + 699));
    List<Piece> small = read(at(url), query, new TimeRange(from, from + 699));

    assertThat(Piece.allTimes(pieces)).isEqualTo(grid(START / 7 * 7, 7, 100));
    assertThat(Piece.allTimes(small)).isEqualTo(grid(from, 7, 100));
  }

  @ParameterizedTest
  @MethodSource("urls")
  void rangesWithoutAStepOrAMatchAreEmpty(String url) {
    assertThat(read(at(url), query("time()"), new TimeRange(START + 1, START + 2))).isEmpty();
    assertThat(read(at(url), query("absent_metric"), HOUR)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("urls")
  void aLongQueryAndInfinityArrive(String url) {
    List<Piece> pieces = read(at(url), query("vector(-1)" + " ".repeat(12_000) + "/ 0"), HOUR);

    assertThat(pieces.get(0).values()).hasSize(60).containsOnly(Double.NEGATIVE_INFINITY);
  }

  @ParameterizedTest
  @MethodSource("urls")
  void mistakesGetTheirKindAndTheQuerysAlias(String url) {
    TallywatchException bad = failure(at(url), "sum(");

    assertThat(bad.kind()).isEqualTo(ErrorKind.BAD_QUERY);
    assertThat(bad.getMessage())
        .startsWith("query 'q': " + url)
        .contains("pars")
        .doesNotContain("errorType");
    assertThat(failure(at(url + "/select/0/prometheus"), "1").kind())
        .isEqualTo(ErrorKind.WRONG_ENDPOINT);
    assertThat(failure(at(url).withQueryRangePath("/metrics"), "1").kind())
        .isEqualTo(ErrorKind.WRONG_ENDPOINT);
    assertThat(failure(at(url.replace("http:", "https:")), "1"))
        .hasMessageContaining("try http://");
  }

  @Test
  void filtersApplyOnVictoriaMetricsAndAreRefusedOnPrometheus() {
    List<String> filters = List.of("{env=\"a\"}", "{env=\"c\"}");

    // Below this prefix the server's /metrics is out of reach.
    for (String url : List.of(vm.url(), vm.url() + "/prometheus")) {
      assertThat(read(at(url).withExtraFilters(filters), query("load"), HOUR))
          .extracting(piece -> piece.labels().get("env"))
          .containsExactlyInAnyOrder("a", "c");
    }
    TallywatchException failure = failure(at(prometheus.url()).withExtraFilters(filters), "load");
    assertThat(failure.kind()).isEqualTo(ErrorKind.BAD_CONFIG);
    assertThat(failure).hasMessageContaining("extra_filters");
  }

  @Test
  void pointsOlderThanTheLagAreNeverRepeatsOfEarlierOnes() {
    long now = System.currentTimeMillis() / 1000 * 1000;
    vm.importSeries(
        List.of(RawSeries.of(Map.of("__name__", "fresh"), now - 100_000, 1000, ramp(400))));
    try (Source source = new QueryRangeSource(vm.url())) {
      TimeRange range = new TimeRange(now - 100_000, now - source.lag().toMillis() - 1);

      List<Piece> pieces = Piece.read(source, Query.of("q", "fresh", Duration.ofSeconds(1)), range);

      assertThat(pieces.get(0).values()).hasSizeGreaterThanOrEqualTo(70).doesNotHaveDuplicates();
    }
    try (Source source = new QueryRangeSource(prometheus.url())) {
      assertThat(source.lag()).isZero();
    }
  }

  @Test
  void worksWithinAServersPasswordAndLimits() {
    try (VictoriaMetrics strict =
        VictoriaMetrics.startWithDefaults(
            "-search.maxPointsPerTimeseries=25",
            "-httpAuth.username=me",
            "-httpAuth.password=pä:ss")) {
      Connection open = Connection.to(strict.url());
      Connection.Basic auth = new Connection.Basic("me", "pä:ss");
      QueryRangeSettings hidden =
          QueryRangeSettings.of(Connection.to(strict.url() + "/prometheus").withAuth(auth));

      assertThat(failure(QueryRangeSettings.of(open), "1").kind())
          .isEqualTo(ErrorKind.UNAUTHORIZED);
      assertThat(read(QueryRangeSettings.of(open.withAuth(auth)), query("time()"), HOUR))
          .extracting(piece -> piece.times().size())
          .containsExactly(25, 25, 10);
      assertThat(read(hidden, query("time()"), HOUR))
          .extracting(piece -> piece.times().size())
          .containsExactly(15, 15, 15, 15);
    }
  }

  @Test
  void halvesAtPrometheusSampleLimit() {
    TimeRange range = new TimeRange(START, START + 9439 * MINUTE);

    assertThat(read(at(prometheus.url()), query("time()"), range))
        .extracting(piece -> piece.times().size())
        .containsExactly(1440, 4000, 4000);
  }

  @Test
  void halvesAtSampleLimitsAndGivesUpAtSeriesLimits() {
    try (VictoriaMetrics strict =
        VictoriaMetrics.start("-search.maxSamplesPerSeries=100", "-search.maxUniqueTimeseries=2")) {
      strict.importSeries(
          IntStream.range(0, 4)
              .mapToObj(
                  i -> RawSeries.of(Map.of("__name__", "m", "i", "" + i), START, MINUTE, ramp(500)))
              .toList());

      List<Piece> pieces =
          read(at(strict.url()), query("m{i=\"0\"}"), new TimeRange(START, START + 499 * MINUTE));
      TallywatchException failure = failure(at(strict.url()), "m");

      assertThat(pieces).hasSizeGreaterThan(4);
      assertThat(Piece.allTimes(pieces)).isEqualTo(grid(START, MINUTE, 500));
      assertThat(failure.kind()).isEqualTo(ErrorKind.LIMIT_EXCEEDED);
      assertThat(failure).hasMessageContainingAll("timeseries exceeds", "narrow");
    }
  }
}
