package io.tallywatch.app.cloudkitty;

import static io.tallywatch.app.wire.ApiException.quote;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Confinement;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.app.wire.Times;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.rating.internal.store.Progress;
import io.tallywatch.rating.internal.store.Scope;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scopes: listed, added, described and reset. */
final class ScopeRoutes {
  private static final String LAST = "last_processed_timestamp";

  private final Progress progress;
  private final RatingSettings settings;
  private final Clock clock;
  private final Runnable wakeLoop;

  ScopeRoutes(Progress progress, RatingSettings settings, Clock clock, Runnable wakeLoop) {
    this.progress = progress;
    this.settings = settings;
    this.clock = clock;
    this.wakeLoop = wakeLoop;
  }

  void addTo(Router router) {
    router.get("/v2/scope", this::list);
    router.post("/v2/scope", this::add);
    router.patch("/v2/scope", this::patch);
    router.put("/v2/scope", this::reset);
  }

  private void list(Call call) throws IOException {
    call.caller().require("scope:get_state", call.caller().projectId());
    Fields query =
        call.query("scope_id", "scope_key", "fetcher", "collector", "active", "offset", "limit");
    Set<Boolean> active = query.flags("active");
    List<?> page =
        Page.of(query)
            .cut(
                matching(call, query)
                    .filter(scope -> active.isEmpty() || active.contains(scope.active()))
                    .map(ScopeRoutes::show));
    if (page.isEmpty()) {
      throw Page.nothingFound();
    }
    call.reply(200, Map.of("results", page));
  }

  private Stream<Scope> matching(Call call, Fields filters) {
    Set<String> visible = Confinement.visible(call.caller());
    return progress.scopes().stream()
        .filter(scope -> visible == null || visible.contains(scope.id()))
        .filter(among(filters, "scope_id", Scope::id))
        .filter(among(filters, "scope_key", Scope::key))
        .filter(among(filters, "fetcher", Scope::fetcher))
        .filter(among(filters, "collector", Scope::collector));
  }

  private static Predicate<Scope> among(
      Fields filters, String name, Function<Scope, String> value) {
    Set<String> wanted = Set.copyOf(filters.list(name));
    return scope -> wanted.isEmpty() || wanted.contains(value.apply(scope));
  }

  private void add(Call call) throws IOException {
    call.require("scope:post_state");
    call.query();
    Fields body = call.body("scope_id", "scope_key", "fetcher", "collector", "active", LAST);
    String id = body.requiredText("scope_id");
    Confinement.check(call.caller(), id);
    Instant last = time(body, LAST).orElse(null);
    UnaryOperator<Scope> change = change(body);
    Scope scope =
        new Scope(
            id,
            settings.scopeKey(),
            settings.fetcherName(),
            settings.collectorName(),
            true,
            now(),
            last,
            last == null ? null : last.plus(settings.period()));
    if (progress.addScopes(List.of(change.apply(scope))) == 0) {
      throw new ApiException(
          404,
          "the scope %s exists already; PUT /v2/scope makes it go on from another time"
              .formatted(quote(id)));
    }
    // A scope that was known and only lacked progress has kept its description.
    describe(call, id, change);
  }

  private void patch(Call call) throws IOException {
    call.require("scope:patch_state");
    call.query();
    Fields body = call.body("scope_id", "scope_key", "fetcher", "collector", "active");
    String id = body.requiredText("scope_id");
    Confinement.check(call.caller(), id);
    describe(call, id, change(body));
  }

  private void describe(Call call, String id, UnaryOperator<Scope> change) throws IOException {
    Scope scope = progress.describe(id, change).orElseThrow(Page::nothingFound);
    wakeLoop.run();
    call.reply(200, show(scope));
  }

  private UnaryOperator<Scope> change(Fields body) {
    Optional<String> key = body.text("scope_key");
    Optional<String> fetcher = body.text("fetcher");
    Optional<String> collector = body.text("collector");
    Optional<Boolean> active = body.flag("active");
    return scope -> {
      boolean isActive = active.orElse(scope.active());
      return new Scope(
          scope.id(),
          key.orElse(scope.key()),
          fetcher.orElse(scope.fetcher()),
          collector.orElse(scope.collector()),
          isActive,
          isActive == scope.active() ? scope.toggled() : now(),
          scope.last(),
          scope.next());
    };
  }

  private void reset(Call call) throws IOException {
    call.caller().require("scope:reset_state", call.caller().projectId());
    call.query();
    Fields body =
        call.body("all_scopes", "scope_id", "scope_key", "fetcher", "collector", LAST, "state");
    if (body.flag("all_scopes").orElse(false) == !body.list("scope_id").isEmpty()) {
      throw new ApiException(400, "give either 'scope_id' or 'all_scopes': true");
    }
    String name = body.has(LAST) || !body.has("state") ? LAST : "state";
    Instant time = time(body, name).orElseThrow(() -> body.missing(LAST));
    if (time.isAfter(now())) {
      throw body.invalid(
          name,
          "lies in the future, and nothing before it would be billed; to pause a scope, PATCH 'active'");
    }
    List<Scope> scopes = matching(call, body).filter(Scope::active).toList();
    if (scopes.isEmpty()) {
      throw Page.nothingFound();
    }
    try {
      scopes.forEach(scope -> progress.reset(scope.id(), time, settings.period()));
    } finally {
      wakeLoop.run();
    }
    call.reply(202, Map.of());
  }

  /** A time for the period loop to go on from. */
  static Optional<Instant> time(Fields body, String name) {
    Optional<Instant> time = body.time(name);
    if (time.isPresent() && time.get().isBefore(Instant.EPOCH)) {
      throw body.invalid(name, "must not lie before 1970");
    }
    return time;
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS);
  }

  private static Map<String, @Nullable Object> show(Scope scope) {
    String last = scope.last() == null ? null : Times.withOffset(scope.last());
    Map<String, @Nullable Object> shown = new LinkedHashMap<>();
    shown.put("scope_id", scope.id());
    shown.put("scope_key", scope.key());
    shown.put("fetcher", scope.fetcher());
    shown.put("collector", scope.collector());
    shown.put(LAST, last);
    shown.put("state", last);
    shown.put("active", scope.active());
    shown.put("scope_activation_toggle_date", Times.withOffset(scope.toggled()));
    return shown;
  }
}
