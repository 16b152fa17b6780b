package io.tallywatch.app.cloudkitty;

import static io.tallywatch.app.wire.ApiException.quote;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Confinement;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.app.wire.Times;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.rating.internal.store.Task;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reprocessing tasks: checked, queued and listed. The period loop runs them. */
final class TaskRoutes {
  private static final String START = "start_reprocess_time";
  private static final String END = "end_reprocess_time";

  private final LedgerStore ledger;
  private final Duration period;
  private final Runnable wakeLoop;

  TaskRoutes(LedgerStore ledger, Duration period, Runnable wakeLoop) {
    this.ledger = ledger;
    this.period = period;
    this.wakeLoop = wakeLoop;
  }

  void addTo(Router router) {
    router.post("/v2/task/reprocesses", this::add);
    router.post("/v2/task/reprocess", this::add);
    router.get("/v2/task/reprocesses", call -> list(call, null));
    router.get("/v2/task/reprocesses/{scope}", call -> list(call, call.path("scope")));
  }

  private void list(Call call, @Nullable String inPath) throws IOException {
    call.require("schedule:get_task_reprocesses");
    Fields query = call.query("scope_ids", "order", "offset", "limit");
    Set<String> visible = Confinement.visible(call.caller());
    Set<String> wanted = inPath != null ? Set.of(inPath) : Set.copyOf(query.list("scope_ids"));
    String order = query.text("order").orElse("desc");
    Comparator<Task> sorting =
        switch (order.toLowerCase(Locale.ROOT)) {
          case "asc" -> Comparator.comparingLong(Task::id);
          case "desc" -> Comparator.comparingLong(Task::id).reversed();
          default -> throw query.invalid("order", "must be asc or desc, got " + quote(order));
        };
    List<?> page =
        Page.of(query)
            .cut(
                ledger.progress().tasks().stream()
                    .filter(task -> visible == null || visible.contains(task.scope()))
                    .filter(task -> wanted.isEmpty() || wanted.contains(task.scope()))
                    .sorted(sorting)
                    .map(TaskRoutes::show));
    call.reply(200, Map.of("results", page));
  }

  private static Map<String, String> show(Task task) {
    Map<String, String> shown = new LinkedHashMap<>();
    shown.put("scope_id", task.scope());
    shown.put("reason", task.reason());
    shown.put(START, Times.bare(task.start()));
    shown.put(END, Times.bare(task.end()));
    shown.put("current_reprocess_time", task.current() == null ? "" : Times.bare(task.current()));
    return shown;
  }

  private void add(Call call) throws IOException {
    call.require("schedule:task_reprocesses");
    call.query();
    Fields body = call.body("scope_ids", START, END, "reason");
    String reason = body.requiredText("reason");
    Instant start = ScopeRoutes.time(body, START).orElseThrow(() -> body.missing(START));
    Instant end = ScopeRoutes.time(body, END).orElseThrow(() -> body.missing(END));
    if (end.isBefore(start)) {
      throw body.invalid(END, "must not lie before '" + START + "'");
    }
    List<Scope> scopes = scopes(call, body);
    Map<String, Instant> atStart = storedBegins(start);
    Map<String, Instant> atEnd = storedBegins(end);
    for (Scope scope : scopes) {
      Instant stored = atEnd.get(scope.id());
      checkBegins(body, END, end, scope, stored != null ? stored : passed(body, scope, end));
      checkBegins(body, START, start, scope, atStart.getOrDefault(scope.id(), floor(start, end)));
    }
    ledger.progress().addTasks(scopes.stream().map(Scope::id).toList(), start, end, reason);
    wakeLoop.run();
    call.reply(202, Map.of());
  }

  private List<Scope> scopes(Call call, Fields body) {
    List<String> ids = body.list("scope_ids").stream().distinct().toList();
    if (ids.isEmpty()) {
      throw body.missing("scope_ids");
    }
    Map<String, Scope> active = new LinkedHashMap<>();
    ledger.progress().scopes().stream()
        .filter(Scope::active)
        .forEach(scope -> active.put(scope.id(), scope));
    if (ids.contains("ALL")) {
      Confinement.check(call.caller(), null);
      if (ids.size() > 1) {
        throw body.invalid("scope_ids", "must hold either ALL or ids, not both");
      }
      if (active.isEmpty()) {
        throw new ApiException(400, "there is no active scope to reprocess");
      }
      return List.copyOf(active.values());
    }
    return ids.stream()
        .map(
            id -> {
              Confinement.check(call.caller(), id);
              Scope scope = active.get(id);
              if (scope == null) {
                throw body.invalid(
                    "scope_ids", "names %s, which is unknown or inactive".formatted(quote(id)));
              }
              return scope;
            })
        .toList();
  }

  /** By scope, the begin of the stored period that holds {@code time}. */
  private Map<String, Instant> storedBegins(Instant time) {
    Map<String, Instant> begins = new HashMap<>();
    ledger.periods(
        Period.of(time, Duration.ofSeconds(1)),
        null,
        stored -> begins.put(stored.scope(), stored.period().begin()));
    return begins;
  }

  /**
   * The begin of the period that holds {@code end}, which is not stored but lies behind the loop.
   */
  private Instant passed(Fields body, Scope scope, Instant end) {
    Instant next = scope.next();
    if (next == null || !end.isBefore(next)) {
      throw body.invalid(
          END,
          "is the begin of the last period to rate again, but the scope %s has not been rated at %s"
              .formatted(quote(scope.id()), Times.withOffset(end)));
    }
    return floor(end, next);
  }

  /** Periods count from where a scope began, which need not be a multiple since the epoch. */
  private Instant floor(Instant time, Instant anyBegin) {
    long past = Duration.between(anyBegin, time).toSeconds();
    return time.minusSeconds(Math.floorMod(past, period.toSeconds()));
  }

  private static void checkBegins(
      Fields body, String name, Instant time, Scope scope, Instant begin) {
    if (!time.equals(begin)) {
      throw body.invalid(
          name,
          "must be the begin of a period of the scope %s, such as %s"
              .formatted(quote(scope.id()), Times.withOffset(begin)));
    }
  }
}
