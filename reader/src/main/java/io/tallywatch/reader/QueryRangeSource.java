package io.tallywatch.reader;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.core.internal.Endpoint;
import io.tallywatch.core.internal.Reply;
import io.tallywatch.reader.internal.MatrixParser;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads from VictoriaMetrics or Prometheus with range queries. Thread-safe.
 *
 * <pre>{@code
 * try (Source source = new QueryRangeSource("http://localhost:8428")) {
 *   Query query = Query.of("load", "node_load1", Duration.ofMinutes(1));
 *   source.read(query, TimeRange.of(from, to), series -> System.out.println(series.labels()));
 * }
 * }</pre>
 *
 * <p>Points fall on multiples of the query's step. A long range is read in pieces, oldest first.
 */
public final class QueryRangeSource implements Source {
  private static final int FALLBACK_MAX_POINTS = 10_000;
  private static final int MAX_REMEMBERED_QUERIES = 10_000;

  private final System.Logger log = System.getLogger("tallywatch.reader.vm");
  private final QueryRangeSettings settings;
  private final Endpoint endpoint;
  private final RangeRequests requests;
  private final Map<Query, Memory> memories = new LinkedHashMap<>(16, 0.75f, true);
  private volatile @Nullable ServerTraits traits;
  private volatile boolean filtersWork;

  private record Memory(ChunkSizer sizer, AtomicReference<List<String>> warnings) {}

  /** Carries the receiver's exception past the handling of our own. */
  private static final class ReceiverFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final RuntimeException original;

    ReceiverFailure(RuntimeException original) {
      this.original = original;
    }
  }

  /** Uses the default settings. */
  public QueryRangeSource(String url) {
    this(QueryRangeSettings.of(Connection.to(url)));
  }

  /**
   * Loads the TLS files, but opens no socket.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG} if one of them cannot be used
   */
  public QueryRangeSource(QueryRangeSettings settings) {
    this.settings = settings;
    this.endpoint = new Endpoint(settings.connection());
    this.requests = new RangeRequests(settings, endpoint.urls());
  }

  @Override
  public void read(Query query, TimeRange range, Consumer<Series> receiver) {
    Consumer<Series> guarded =
        series -> {
          try {
            receiver.accept(series);
          } catch (RuntimeException e) {
            throw new ReceiverFailure(e);
          }
        };
    try {
      readAligned(query, range.alignedTo(query.step().toMillis()), guarded);
    } catch (ReceiverFailure e) {
      throw e.original;
    } catch (TallywatchException e) {
      throw new TallywatchException(
          e.kind(), "query '%s': %s".formatted(query.alias(), e.getMessage()), e);
    }
  }

  @Override
  public Duration lag() {
    return traits().lag();
  }

  @Override
  public void close() {
    endpoint.close();
  }

  /** The base URL, safe to log. */
  @Override
  public String toString() {
    return endpoint.toString();
  }

  private void readAligned(Query query, TimeRange range, Consumer<Series> receiver) {
    Labels added = tenantLabels(query.tenant());
    if (range.isEmpty()) {
      return;
    }
    ServerTraits server = traits();
    checkFilters(server);
    int limit = maxPoints(query, server);
    ChunkSizer sizer = memory(query).sizer();
    long step = query.step().toMillis();
    for (long from = range.from(); from <= range.to(); ) {
      int points = (int) Math.min((range.to() - from) / step + 1, Math.min(limit, sizer.next()));
      from += step * readChunk(query, from, points, added, receiver);
    }
  }

  /** Reads {@code wanted} steps, or fewer if the server cannot cope, and returns how many. */
  private int readChunk(
      Query query, long from, int wanted, Labels added, Consumer<Series> receiver) {
    int points = wanted;
    int retried = 0;
    while (true) {
      TimeRange chunk = new TimeRange(from, from + (points - 1) * query.step().toMillis());
      try {
        int series =
            endpoint.call(
                requests.build(query, chunk, settings.extraFilters()),
                reply -> stream(reply, query, chunk, added, receiver));
        memory(query).sizer().worked(points, series, points < wanted);
        return points;
      } catch (TallywatchException e) {
        boolean refused = e instanceof QueryFailures.TooMuch && points > 1;
        if (!refused) {
          if (!e.kind().isTransient()
              || retried == settings.retries()
              || !endpoint.pause(retried++)) {
            throw e;
          }
          log.log(
              Level.INFO, "query '%s': trying again: %s".formatted(query.alias(), e.getMessage()));
        }
        // Our time-out may come before the server's. It costs a retry, as the server may be hung.
        if (refused || e.getCause() instanceof SocketTimeoutException) {
          points = (points + 1) / 2;
          log.log(Level.DEBUG, "query '%s': asking for %d points".formatted(query.alias(), points));
        }
      }
    }
  }

  private int stream(
      Reply reply, Query query, TimeRange chunk, Labels added, Consumer<Series> receiver)
      throws IOException {
    if (!reply.isSuccess()) {
      throw QueryFailures.of(reply);
    }
    MatrixParser.Summary summary;
    try {
      summary = MatrixParser.parse(reply.body(), chunk, added, receiver);
    } catch (TallywatchException e) {
      throw new TallywatchException(e.kind(), reply.url() + " " + e.getMessage(), e);
    }
    String error = summary.error();
    if (error != null) {
      throw QueryFailures.of(reply, error);
    }
    List<String> warnings = new ArrayList<>();
    summary.warnings().forEach(words -> warnings.add("the server warns: " + reply.quote(words)));
    if (summary.histogramSeries() > 0) {
      warnings.add("native histograms are left out; use histogram_quantile or histogram_count");
    }
    // A live job would otherwise repeat them every round.
    if (!warnings.equals(memory(query).warnings().getAndSet(warnings))) {
      warnings.forEach(text -> log.log(Level.WARNING, "query '" + query.alias() + "': " + text));
    }
    return summary.series();
  }

  private ServerTraits traits() {
    ServerTraits known = traits;
    if (known == null) {
      known = endpoint.retry(settings.retries(), () -> ServerTraits.discover(endpoint, settings));
      if (known.settled()) {
        traits = known;
      }
    }
    return known;
  }

  /** A server that accepts a broken filter ignores filters, and would return too many series. */
  private void checkFilters(ServerTraits server) {
    if (settings.extraFilters().isEmpty() || server.isVictoriaMetrics() || filtersWork) {
      return;
    }
    Query probe = Query.of("probe", "1", Duration.ofSeconds(1));
    Endpoint.Handler<Boolean> isRejected =
        reply -> {
          if (reply.isSuccess()) {
            stream(reply, probe, new TimeRange(0, 0), Labels.EMPTY, series -> {});
            return false;
          }
          TallywatchException failure = reply.failure();
          if (failure.kind() != ErrorKind.BAD_QUERY) {
            throw failure;
          }
          return true;
        };
    filtersWork =
        endpoint.retry(
            settings.retries(),
            () ->
                endpoint.call(
                    requests.build(probe, new TimeRange(0, 0), List.of("{")), isRejected));
    if (!filtersWork) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG,
          "%s ignores extra_filters, which only VictoriaMetrics applies; move them into the queries"
              .formatted(endpoint));
    }
  }

  private Labels tenantLabels(@Nullable String tenant) {
    if (tenant == null) {
      return Labels.EMPTY;
    }
    if (endpoint.urls().tenant() == null) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG, "its tenant_id needs a tenant_id on the reader too");
    }
    // The connection refuses what is no tenant, before that can become part of a path.
    settings.connection().withTenant(tenant);
    String[] parts = (tenant + ":0").split(":", -1);
    return tenant.equals("multitenant")
        ? Labels.EMPTY
        : Labels.of("vm_account_id", parts[0], "vm_project_id", parts[1]);
  }

  private static int maxPoints(Query query, ServerTraits server) {
    int allowed = server.maxPoints() > 0 ? server.maxPoints() : MatrixParser.MAX_POINTS;
    int wanted = query.maxPoints();
    if (wanted == 0) {
      wanted = server.maxPoints() > 0 ? allowed : FALLBACK_MAX_POINTS;
    }
    return Math.min(MatrixParser.MAX_POINTS, Math.min(wanted, allowed));
  }

  private Memory memory(Query query) {
    synchronized (memories) {
      Memory memory =
          memories.computeIfAbsent(
              query, unused -> new Memory(new ChunkSizer(), new AtomicReference<>(List.of())));
      if (memories.size() > MAX_REMEMBERED_QUERIES) {
        memories.remove(memories.keySet().iterator().next());
      }
      return memory;
    }
  }
}
