package io.tallywatch.app.cloudkitty.rules;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.rating.internal.pricing.ModuleState;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import java.io.IOException;
import java.util.Map;

/** The rating modules' flags, in both versions of the API. */
final class ModuleRoutes {
  private static final String V1 = "/v1/rating/modules";
  private static final String V2 = "/v2/rating/modules";
  private static final String HOT_V1 = "hot-config";
  private static final String HOT_V2 = "hot_config";
  private static final Map<String, String> DESCRIPTIONS =
      Map.of(
          ModuleState.HASHMAP, "HashMap rating module.",
          ModuleState.NOOP, "Dummy test module.",
          ModuleState.PYSCRIPTS, "PyScripts rating module.");

  private final Rules rules;

  ModuleRoutes(Rules rules) {
    this.rules = rules;
  }

  void addTo(Router router) {
    router.get(V1, Guarded.by("rating:list_modules", call -> list(call, HOT_V1)));
    router.get(V2, Guarded.by("v2_rating:list_modules", call -> list(call, HOT_V2)));
    router.get(V1 + "/{id}", Guarded.by("rating:get_module", call -> get(call, HOT_V1)));
    router.get(V2 + "/{id}", Guarded.by("v2_rating:get_module", call -> get(call, HOT_V2)));
    router.put(V1 + "/{id}", Guarded.by("rating:update_module", this::putV1));
    router.put(V2 + "/{id}", Guarded.by("v2_rating:update_module", this::putV2));
    router.get("/v1/rating/reload_modules", Guarded.config(this::reload));
  }

  private void list(Call call, String hot) throws IOException {
    call.query();
    RuleBook book = rules.current();
    call.reply(
        200,
        Map.of("modules", ModuleState.IDS.stream().map(id -> json(book.module(id), hot)).toList()));
  }

  private void get(Call call, String hot) throws IOException {
    call.query("module_id");
    call.reply(200, json(rules.current().module(call.path("id")), hot));
  }

  private void putV1(Call call) throws IOException {
    set(call, call.body("module_id", "description", "enabled", HOT_V1, "priority"));
    call.header("Location", call.url()).reply(302);
  }

  private void putV2(Call call) throws IOException {
    set(call, call.body("enabled", "priority"));
    call.reply(204);
  }

  private void set(Call call, Fields body) {
    call.query();
    rules.setModule(
        call.path("id"),
        body.flag("enabled").orElse(null),
        body.integer("priority", Integer.MIN_VALUE, Integer.MAX_VALUE).orElse(null));
  }

  /** Every process reads the newest book before it prices, so none needs telling. */
  private void reload(Call call) {
    call.query();
    rules.current();
    call.reply(204);
  }

  private static ObjectNode json(ModuleState module, String hot) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("module_id", module.id())
        .put("description", DESCRIPTIONS.get(module.id()))
        .put("enabled", module.enabled())
        .put(hot, !module.id().equals(ModuleState.NOOP))
        .put("priority", module.priority());
  }
}
