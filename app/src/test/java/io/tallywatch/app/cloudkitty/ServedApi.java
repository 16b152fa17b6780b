package io.tallywatch.app.cloudkitty;

import io.tallywatch.app.http.Routes;
import io.tallywatch.app.http.WebServer;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.config.ConfigFile;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Address;
import io.tallywatch.models.Models;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.RatedPeriod;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.ledger.Basis;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Ledger;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The API on a port of its own, under a policy that grants everything to everyone. */
final class ServedApi implements AutoCloseable {
  static final Clock CLOCK = Clock.fixed(Instant.parse("2026-06-01T08:30:00Z"), ZoneOffset.UTC);
  static final Instant JUNE = Instant.parse("2026-06-01T00:00:00Z");

  final LedgerStore ledger;
  final ApiClient client;
  final AtomicInteger wakes = new AtomicInteger();
  final List<String> rulesAsked = new CopyOnWriteArrayList<>();

  private final RatingSettings settings;
  private final WebServer server;
  private volatile Caller caller = new Anyone(null, true, rulesAsked);

  private record Anyone(@Nullable String projectId, boolean isAdmin, List<String> asked)
      implements Caller {
    @Override
    public String userId() {
      return "user";
    }

    @Override
    public void require(String policyRule, @Nullable String targetProject) {
      asked.add(policyRule);
    }
  }

  ServedApi(Ledger ledger) {
    this(ledger, settings("UTC"));
  }

  /** Takes over the ledger. */
  ServedApi(Ledger ledger, RatingSettings settings) {
    this.ledger = LedgerStore.of(ledger);
    this.settings = settings;
    CloudKittyApi api =
        new CloudKittyApi(
            settings, this.ledger, (peer, header) -> caller, CLOCK, wakes::incrementAndGet);
    server =
        new WebServer(
            new Address("127.0.0.1", 0),
            new Routes("", List::of, null, () -> null, () -> false, List::of, out -> {}),
            api::mount,
            null);
    client = new ApiClient("http://127.0.0.1:" + server.port());
  }

  static RatingSettings settings(String zone) {
    String yaml =
        """
        rating:
          datasource: http://127.0.0.1:1
          scope_label: project
          timezone: %s
          currency: EUR
          meters: {cpu: {query: up, unit: h}}
        """
            .formatted(zone);
    return new ConfigLoader(Map.of(), Models.load())
        .load(List.of(new ConfigFile("rating.yaml", yaml)))
        .rating()
        .orElseThrow();
  }

  void callAs(@Nullable String project, boolean admin) {
    caller = new Anyone(project, admin, rulesAsked);
  }

  /** Stores a period with one point of quantity 1, as the {@code rate} command would. */
  void rate(String scope, Instant begin, String type, String price) {
    rate(scope, begin, type, price, "EUR");
  }

  void rate(String scope, Instant begin, String type, String price, String currency) {
    ledger
        .progress()
        .addScopes(
            List.of(new Scope(scope, "project", "source", "prometheus", true, JUNE, null, null)));
    Period period = Period.of(begin, settings.period());
    Basis basis = new Basis(0, ledger.keep("{}"), null);
    Resource resource =
        new Resource(Map.of("project", scope, "id", "vm-" + scope), Map.of("flavor", "small"));
    Entry entry =
        new Entry(
            scope,
            period,
            type,
            "h",
            currency,
            Entry.Origin.RATED,
            LocalDate.ofInstant(begin, settings.zone()),
            basis,
            List.of(new Point(resource, BigDecimal.ONE, new BigDecimal(price), true)));
    ledger.fill(List.of(new RatedPeriod(scope, period, basis, List.of(entry), 0)));
  }

  static Instant hour(int hour) {
    return JUNE.plusSeconds(3600L * hour);
  }

  /** A body for {@code POST /v2/dataframes} in the first hour of June. */
  static String frame(String type, String... points) {
    return """
        {"dataframes": [{"period": {"begin": "20260601T000000Z", "end": "20260601T010000Z"},
                         "usage": {%s: [%s]}}]}"""
        .formatted(json(type), String.join(",", points));
  }

  static String point(String scope, String qty, String price) {
    return """
        {"vol": {"unit": "h", "qty": %s}, "rating": {"price": %s},
         "groupby": {"project": %s}, "metadata": {}}"""
        .formatted(qty, price, json(scope));
  }

  static String json(String text) {
    return ApiClient.JSON.getNodeFactory().textNode(text).toString();
  }

  @Override
  public void close() {
    server.close();
    ledger.close();
  }
}
