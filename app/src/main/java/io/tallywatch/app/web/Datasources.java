package io.tallywatch.app.web;

import static java.math.BigDecimal.ONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.app.explore.Ask;
import io.tallywatch.app.http.ScoreGuard;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.config.Config;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.config.ReaderSettings;
import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Query;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.reader.LogsSource;
import io.tallywatch.reader.QueryRangeSettings;
import io.tallywatch.reader.QueryRangeSource;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The servers that a request may have queried. It can choose among them, but never name another.
 */
final class Datasources {
  /** The parameters that choose one. */
  static final String PARAMETERS = "datasource_url datasource_type tenant_id pass_auth_headers";

  /** {@code tenants} are those that the config names for it. */
  record Datasource(QueryRangeSettings settings, boolean logs, List<String> tenants) {
    String url() {
      return withoutSlash(settings.connection().toString());
    }

    String type() {
      return logs ? "vmlogs" : "vm";
    }
  }

  private final Scene scene;
  private final List<Datasource> all = new ArrayList<>();

  Datasources(Scene scene) {
    this.scene = scene;
    Config config = scene.config();
    List<String> ofQueries =
        config.watches().stream()
            .flatMap(watch -> watch.inputs().stream())
            .flatMap(input -> Stream.ofNullable(input.query().tenant()))
            .toList();
    if (config.reader() instanceof ReaderSettings.QueryRange range) {
      add(lent(range.settings()), false, ofQueries);
    } else if (config.reader() instanceof ReaderSettings.Logs logs) {
      add(lent(logs.settings()), true, ofQueries);
    }
    config
        .rating()
        .map(RatingSettings::datasource)
        .ifPresent(server -> add(lent(QueryRangeSettings.of(server)), false, List.of()));
    // Last, so that one listed with credentials of its own replaces the reader's.
    config
        .ui()
        .datasources()
        .forEach(server -> add(QueryRangeSettings.of(server), false, List.of()));
  }

  private void add(QueryRangeSettings settings, boolean logs, List<String> tenants) {
    Datasource next =
        new Datasource(
            settings,
            logs,
            Stream.concat(Stream.ofNullable(settings.connection().tenant()), tenants.stream())
                .distinct()
                .toList());
    boolean listed = scene.config().ui().datasources().contains(settings.connection());
    int place = all.stream().map(Datasource::url).toList().indexOf(next.url());
    if (place < 0) {
      all.add(next);
    } else if (listed) {
      Datasource old = all.get(place);
      all.set(
          place,
          new Datasource(
              old.settings.withConnection(settings.connection()),
              old.logs,
              Stream.concat(next.tenants.stream(), old.tenants.stream()).distinct().toList()));
    }
  }

  private QueryRangeSettings lent(QueryRangeSettings settings) {
    if (scene.config().ui().borrowsCredentials()) {
      return settings;
    }
    Connection own = settings.connection();
    Connection.Tls tls =
        new Connection.Tls(
            own.tls().verify(), own.tls().caFile(), null, null, own.tls().serverName());
    // A URL's query may be a token, but its filters must stay.
    String filters =
        Stream.of(Objects.toString(own.url().getRawQuery(), "").split("&", -1))
            .filter(one -> one.startsWith("extra_"))
            .collect(Collectors.joining("&"));
    return settings.withConnection(
        Connection.to(own + (filters.isEmpty() ? "" : "?" + filters))
            .withTenant(own.tenant())
            .withTls(tls)
            .withTimeout(own.timeout()));
  }

  List<Datasource> all() {
    return all;
  }

  /** The query that a request describes, with the range in the parameters of these names. */
  Ask ask(Call call, Fields in, String startName, String endName) {
    Datasource chosen = choose(in);
    String tenant = in.given("tenant_id").orElse(null);
    if (tenant != null
        && !chosen.tenants.contains("multitenant")
        && chosen.tenants.stream().noneMatch(known -> isSame(known, tenant))) {
      throw new ApiException(
          403,
          "the tenant %s is not configured for that datasource; add it to server.datasources"
              .formatted(ApiException.quote(tenant)));
    }
    Connection server = chosen.settings.connection();
    server = tenant == null ? server : server.withTenant(tenant);
    server = in.flag("pass_auth_headers").orElse(false) ? server.withAuth(passed(call)) : server;
    QueryRangeSettings settings = chosen.settings.withConnection(server).withRetries(1);
    Query query =
        Query.of(
            "query",
            in.requiredText("query"),
            Operations.duration(in, "step").orElse(Duration.ofMinutes(1)));
    long end = millis(in, endName).orElseGet(System::currentTimeMillis);
    long start = millis(in, startName).orElse(end - Duration.ofDays(1).toMillis());
    Map<String, String> match = in.labels("match");
    return new Ask(
        () -> explaining(chosen.logs ? new LogsSource(settings) : new QueryRangeSource(settings)),
        query,
        new TimeRange(start, end),
        match,
        !chosen.logs);
  }

  private static Optional<Long> millis(Fields in, String name) {
    return in.decimal(name)
        .map(
            seconds ->
                seconds
                    .min(BigDecimal.valueOf(1e11))
                    .max(ONE.negate())
                    .movePointRight(3)
                    .longValue());
  }

  private Datasource choose(Fields in) {
    if (all.isEmpty()) {
      throw new ApiException(
          403,
          "no datasource is configured; set reader.datasource_url, or list some in server.datasources");
    }
    String url = withoutSlash(in.text("datasource_url").orElse(""));
    Datasource chosen =
        all.stream()
            .filter(one -> url.isEmpty() || one.url().equals(url))
            .findFirst()
            .orElseThrow(
                () ->
                    new ApiException(
                        403,
                        "datasource_url is not a configured one; add it to server.datasources"));
    String type = in.text("datasource_type").orElse(chosen.type());
    if (!(chosen.logs ? List.of("vmlogs", "vlogs") : List.of("vm", "prometheus")).contains(type)) {
      throw in.invalid(
          "datasource_type", "must be %s for that datasource".formatted(chosen.type()));
    }
    return chosen;
  }

  /** Never our own token, which the datasource has no business knowing. */
  private Connection.Auth passed(Call call) {
    String[] header = Objects.toString(call.requestHeader("Authorization"), "").split(" ", 2);
    String own = scene.token().get();
    if (header.length == 2
        && header[0].equalsIgnoreCase("Bearer")
        && (own == null || !ScoreGuard.isSame(header[1], own))) {
      return new Connection.Bearer(header[1].strip());
    }
    if (header.length == 2
        && header[0].equalsIgnoreCase("Basic")
        && header[1].matches("([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")) {
      String[] pair = new String(Base64.getDecoder().decode(header[1]), UTF_8).split(":", 2);
      return new Connection.Basic(pair[0], pair.length == 2 ? pair[1] : "");
    }
    throw new ApiException(
        400,
        "pass_auth_headers needs the datasource's Basic or Bearer credentials in Authorization; send tallywatch's own token as X-Auth-Token");
  }

  /** Adds the way out to a refusal that comes of the reader's credentials being held back. */
  private Source explaining(Source source) {
    return scene.config().ui().borrowsCredentials() ? source : new Unlent(source);
  }

  private record Unlent(Source source) implements Source {
    @Override
    public void read(Query query, TimeRange range, Consumer<Series> receiver) {
      explained(
          () -> {
            source.read(query, range, receiver);
            return range;
          });
    }

    @Override
    public Duration lag() {
      return explained(source::lag);
    }

    private static <T> T explained(Supplier<T> request) {
      try {
        return request.get();
      } catch (TallywatchException e) {
        String hint =
            " (the UI has the reader's credentials only with server.use_reader_connection_settings: true)";
        throw e.kind() == ErrorKind.UNAUTHORIZED
            ? new TallywatchException(e.kind(), e.getMessage() + hint, e)
            : e;
      }
    }

    @Override
    public void close() {
      source.close();
    }
  }

  private static boolean isSame(String tenant, String other) {
    return tenant.replaceFirst(":0$", "").equals(other.replaceFirst(":0$", ""));
  }

  private static String withoutSlash(String url) {
    return url.strip().replaceFirst("/$", "");
  }
}
