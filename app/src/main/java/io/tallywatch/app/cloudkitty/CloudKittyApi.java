package io.tallywatch.app.cloudkitty;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tallywatch.app.cloudkitty.rules.RuleRoutes;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Guard;
import io.tallywatch.app.wire.Json;
import io.tallywatch.app.wire.Router;
import io.tallywatch.app.wire.Turns;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.store.LedgerStore;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * All of CloudKitty's routes, over one ledger.
 *
 * <pre>{@code
 * new WebServer(address, routes, new CloudKittyApi(settings, ledger, guard, clock, tally::wake)::mount, null);
 * }</pre>
 */
public final class CloudKittyApi {
  private final Router router;

  /**
   * @param wakeLoop called after a change that gives the period loop work
   */
  public CloudKittyApi(
      RatingSettings settings, LedgerStore ledger, Guard guard, Clock clock, Runnable wakeLoop) {
    router = new Router(guard, settings.api().timeout());
    Usage usage = new Usage(ledger, settings.scopeKey(), clock.withZone(settings.zone()));
    Rules rules = new Rules(ledger.rules(), clock, settings.undatedMappings());
    new RuleRoutes(rules, settings, clock).addTo(router);
    new InfoRoutes(settings.meters(), settings.metricsJson()).addTo(router);
    new CollectorRoutes(ledger.rules()).addTo(router);
    Turns sums = new Turns(2);
    Turns scans = new Turns(4);
    new ReportRoutes(usage, ledger).addTo(router, sums, scans);
    new SummaryRoute(usage, settings.period()).addTo(router, sums);
    new DataframeRoutes(usage, ledger, settings.currency()).addTo(router, scans);
    new ScopeRoutes(ledger.progress(), settings, clock, wakeLoop).addTo(router);
    new TaskRoutes(ledger, settings.period(), wakeLoop).addTo(router);
  }

  /** Hands the routes to a web server. */
  public void mount(RoutesConfig server) {
    mount(server, () -> this);
  }

  /** Has each request answered by the API of the moment. The four named here need no token. */
  public static void mount(RoutesConfig server, Supplier<CloudKittyApi> current) {
    server.get(
        "/",
        request -> {
          if (Call.wantsPage(request)) {
            request.redirect("vmui/");
          } else {
            versions(request);
          }
        });
    server.get("/healthcheck", request -> request.result("OK"));
    server.get(
        "/v1",
        request -> Router.refuse(request, new ApiException(405, "ask for a path under /v1")));
    server.get(
        "/v2",
        request -> Router.refuse(request, new ApiException(404, "ask for a path under /v2")));
    Router.mount(server, () -> current.get().router);
  }

  private static void versions(Context request) throws IOException {
    String root = request.url().endsWith("/") ? request.url() : request.url() + "/";
    List<?> versions = List.of(version(root, "v1", "CURRENT"), version(root, "v2", "EXPERIMENTAL"));
    Json.send(request, 200, Map.of("versions", versions));
  }

  private static Map<String, Object> version(String root, String id, String status) {
    return Map.of(
        "id", id, "status", status, "links", List.of(Map.of("rel", "self", "href", root + id)));
  }
}
