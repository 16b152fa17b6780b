package io.tallywatch.app.takeover;

import static io.tallywatch.app.takeover.CloudKitty.decimal;
import static io.tallywatch.app.takeover.CloudKitty.optional;
import static io.tallywatch.app.takeover.CloudKitty.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.core.internal.Sha256;
import io.tallywatch.rating.internal.pricing.Field;
import io.tallywatch.rating.internal.pricing.Group;
import io.tallywatch.rating.internal.pricing.Item;
import io.tallywatch.rating.internal.pricing.Mapping;
import io.tallywatch.rating.internal.pricing.ModuleState;
import io.tallywatch.rating.internal.pricing.Rule;
import io.tallywatch.rating.internal.pricing.RuleException;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Service;
import io.tallywatch.rating.internal.pricing.Terms;
import io.tallywatch.rating.internal.pricing.Threshold;
import io.tallywatch.rating.internal.store.LedgerStore;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies the hashmap objects, under their own ids, and the modules' flags. A later run follows what
 * has changed in CloudKitty since, and leaves the rest as it now is in the ledger.
 */
public final class RuleImport {
  private static final String HASHMAP = "/v1/rating/module_config/hashmap/";
  private static final String TOPIC = "import-rules";

  /** {@code losses} names each thing that could not be copied, and why. */
  public record Result(int found, int changed, List<String> losses) {}

  private record Found(String kind, JsonNode json) {
    String fingerprint() {
      return HexFormat.of().formatHex(Sha256.newDigest().digest(json.toString().getBytes(UTF_8)));
    }
  }

  private final CloudKitty server;
  private final Rules rules;
  private final Map<String, Found> found = new LinkedHashMap<>();
  private final List<String> losses = new ArrayList<>();

  private RuleImport(CloudKitty server, LedgerStore ledger) {
    this.server = server;
    rules = new Rules(ledger.rules(), Clock.systemUTC(), server.settings().undatedMappings());
  }

  public static Result run(CloudKitty server, LedgerStore ledger) {
    RuleImport run = new RuleImport(server, ledger);
    run.fetch();
    ledger.imports().begin();
    Map<String, String> before = ledger.marks().read(TOPIC);
    Map<String, String> changed = new HashMap<>();
    before.forEach(
        (id, fingerprint) -> {
          if (!fingerprint.isEmpty() && !run.found.containsKey(id)) {
            run.rules.discard(id);
            changed.put(id, "");
          }
        });
    run.found.forEach(
        (id, one) -> {
          if (!one.fingerprint().equals(before.get(id)) && run.copy(id, one)) {
            changed.put(id, one.fingerprint());
          }
        });
    ledger.marks().write(TOPIC, changed);
    return new Result(run.found.size(), changed.size(), run.losses);
  }

  private void fetch() {
    for (JsonNode module : server.list("/v1/rating/modules", Map.of())) {
      String id = text(module, "module_id");
      if (id.equals(ModuleState.HASHMAP)) {
        found.put(id, new Found("module", module));
      } else if (module.path("enabled").asBoolean() && !id.equals(ModuleState.NOOP)) {
        loseModule(id);
      }
    }
    fetch("group", Map.of());
    for (String service : fetch("service", Map.of())) {
      fetchRules(Map.of("service_id", service));
      fetch("field", Map.of("service_id", service))
          .forEach(field -> fetchRules(Map.of("field_id", field)));
    }
  }

  private void loseModule(String id) {
    if (!id.equals(ModuleState.PYSCRIPTS)) {
      losses.add("the module '%s' is enabled, and tallywatch has only hashmap".formatted(id));
      return;
    }
    for (JsonNode script : server.list("/v1/rating/module_config/pyscripts/scripts", Map.of())) {
      losses.add(
          "the script '%s': %s"
              .formatted(script.path("name").asText(), RuleException.pyscripts().getMessage()));
    }
  }

  private void fetchRules(Map<String, String> parent) {
    fetch("mapping", parent);
    fetch("threshold", parent);
  }

  /** The last first: of two rules in one place CloudKitty uses the last, and the book keeps one. */
  private List<String> fetch(String kind, Map<String, String> query) {
    List<JsonNode> all = new ArrayList<>(server.list(HASHMAP + kind + "s", query));
    if (kind.equals("mapping") || kind.equals("threshold")) {
      Collections.reverse(all);
    }
    all.forEach(json -> found.put(text(json, kind + "_id"), new Found(kind, json)));
    return all.stream().map(json -> text(json, kind + "_id")).toList();
  }

  private boolean copy(String id, Found one) {
    try {
      rules.adopt(item(id, one.kind, one.json));
      return true;
    } catch (RuleException e) {
      losses.add("the %s %s: %s".formatted(one.kind, id, e.getMessage()));
      return false;
    }
  }

  private Item item(String id, String kind, JsonNode json) {
    return switch (kind) {
      case "module" ->
          new ModuleState(id, json.path("enabled").asBoolean(), json.path("priority").asInt(1));
      case "group" -> new Group(id, text(json, "name"));
      case "service" -> new Service(id, text(json, "name"));
      case "field" -> new Field(id, text(json, "service_id"), text(json, "name"));
      case "threshold" -> new Threshold(id, rule(json), decimal(json, "level"));
      default -> mapping(id, json);
    };
  }

  private Mapping mapping(String id, JsonNode json) {
    Instant start = server.time(json, "start");
    Terms terms =
        new Terms(
            optional(json, "value"),
            requireNonNullElse(optional(json, "name"), id.replace("-", "")),
            optional(json, "description"),
            start != null || server.settings().undatedMappings() ? start : Instant.EPOCH,
            server.time(json, "end"),
            optional(json, "created_by"));
    Instant created = requireNonNullElse(server.time(json, "created_at"), Instant.EPOCH);
    return new Mapping(id, rule(json), terms, created, optional(json, "updated_by"), null, null);
  }

  private static Rule rule(JsonNode json) {
    return new Rule(
        text(json, optional(json, "field_id") == null ? "service_id" : "field_id"),
        Rule.Type.parse(text(json, "type")),
        decimal(json, "cost"),
        optional(json, "group_id"),
        optional(json, "tenant_id"));
  }
}
