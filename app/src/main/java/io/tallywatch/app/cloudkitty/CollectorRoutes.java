package io.tallywatch.app.cloudkitty;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.rating.internal.store.RuleLog;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collector mappings and states. As in CloudKitty, they are kept and served, and steer nothing. */
final class CollectorRoutes {
  private static final String MAPPING = "collector-mapping";
  private static final String STATE = "collector-state";
  private static final int MAX_NAME = 255;

  private final ObjectMapper json = new ObjectMapper();
  private final RuleLog log;

  CollectorRoutes(RuleLog log) {
    this.log = log;
  }

  void addTo(Router router) {
    String mappings = "/v1/collector/mappings";
    router.get(mappings, this::list);
    router.post(mappings, this::map);
    router.get(mappings + "/{service}", this::get);
    router.delete(mappings, call -> unmap(call, null));
    router.delete(mappings + "/{service}", call -> unmap(call, call.path("service")));
    String states = "/v1/collector/states";
    router.get(states, call -> state(call, call.query("name").requiredText("name")));
    router.get(states + "/{name}", call -> state(call, call.path("name")));
    router.put(states, call -> setState(call, null));
    router.put(states + "/{name}", call -> setState(call, call.path("name")));
  }

  private void list(Call call) throws IOException {
    call.require("collector:list_mappings");
    Optional<String> collector = call.query("collector").text("collector");
    List<?> mappings =
        read(MAPPING).entrySet().stream()
            .filter(mapping -> collector.map(mapping.getValue()::equals).orElse(true))
            .map(mapping -> mapping(mapping.getKey(), mapping.getValue()))
            .toList();
    call.reply(200, Map.of("mappings", mappings));
  }

  private void get(Call call) throws IOException {
    call.require("collector:get_mapping");
    call.query("collector");
    call.reply(200, mapping(call.path("service"), collectorOf(call.path("service"))));
  }

  private void map(Call call) throws IOException {
    call.require("collector:manage_mapping");
    Fields given = arguments(call, "service", "collector");
    String service = given.requiredText("service");
    String collector = given.requiredText("collector");
    write(MAPPING, service, collector);
    call.reply(200, mapping(service, collector));
  }

  private void unmap(Call call, @Nullable String inPath) throws IOException {
    call.require("collector:manage_mapping");
    Fields given = arguments(call, "service");
    String service = inPath != null ? inPath : given.requiredText("service");
    collectorOf(service);
    write(MAPPING, service, null);
    call.reply(204);
  }

  /** Version 1 takes plain arguments from the body or from the query. */
  private static Fields arguments(Call call, String... names) throws IOException {
    Fields query = call.query(names);
    Fields body = call.body(names);
    return body.names().isEmpty() ? query : body;
  }

  private String collectorOf(String service) throws IOException {
    String collector = read(MAPPING).get(service);
    if (collector == null) {
      throw new ApiException(404, "no collector is mapped to " + ApiException.quote(service));
    }
    return collector;
  }

  private static Map<String, String> mapping(String service, String collector) {
    return Map.of("service", service, "collector", collector);
  }

  private void state(Call call, String name) throws IOException {
    call.require("collector:get_state");
    call.query("name");
    call.reply(200, Map.of("name", name, "enabled", Boolean.parseBoolean(read(STATE).get(name))));
  }

  private void setState(Call call, @Nullable String inPath) throws IOException {
    call.require("collector:update_state");
    Optional<String> inQuery = call.query("name").text("name");
    Fields body = call.body("name", "enabled");
    String name = inPath != null ? inPath : inQuery.orElseGet(() -> body.requiredText("name"));
    boolean enabled = body.flag("enabled").orElseThrow(() -> body.missing("enabled"));
    write(STATE, name, Boolean.toString(enabled));
    call.reply(200, Map.of("name", name, "enabled", enabled));
  }

  private Map<String, String> read(String kind) throws IOException {
    Map<String, String> values = new TreeMap<>();
    for (RuleLog.Change change : log.changes(0, log.version())) {
      if (change.kind().equals(kind) && change.json() == null) {
        values.remove(change.id());
      } else if (change.kind().equals(kind)) {
        values.put(change.id(), json.readTree(change.json()).path("value").asText());
      }
    }
    return values;
  }

  private void write(String kind, String name, @Nullable String value) {
    if (name.length() > MAX_NAME) {
      throw new ApiException(
          400, "%s is longer than %d characters".formatted(ApiException.quote(name), MAX_NAME));
    }
    String stored =
        value == null
            ? null
            : json.createObjectNode().put("format", 1).put("value", value).toString();
    List<RuleLog.Change> change = List.of(new RuleLog.Change(kind, name, stored));
    boolean appended;
    do {
      appended = log.append(log.version(), change);
    } while (!appended);
  }
}
