package io.tallywatch.app.cloudkitty.rules;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.pricing.Rule;
import io.tallywatch.rating.internal.pricing.RuleException;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Tariff;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The routes under {@code /v1/rating} and {@code /v2/rating}. */
public final class RuleRoutes {
  private static final String SCRIPTS = "/v1/rating/module_config/pyscripts/scripts";

  private final Rules rules;
  private final RatingSettings settings;
  private final Clock clock;

  public RuleRoutes(Rules rules, RatingSettings settings, Clock clock) {
    this.rules = rules;
    this.settings = settings;
    this.clock = clock;
  }

  public void addTo(Router router) {
    new ServiceRoutes(rules).addTo(router);
    new FieldRoutes(rules).addTo(router);
    new GroupRoutes(rules).addTo(router);
    new MappingRoutes(rules, new WallTime(settings.zone()), clock).addTo(router);
    new ThresholdRoutes(rules).addTo(router);
    new ModuleRoutes(rules).addTo(router);
    router.get(ItemRoutes.HASHMAP + "types", Guarded.config(RuleRoutes::types));
    router.post("/v1/rating/quote", Guarded.by("rating:quote", this::quote));
    addScripts(router);
  }

  private static void types(Call call) throws IOException {
    call.query();
    call.reply(200, Stream.of(Rule.Type.values()).map(Rule.Type::toString).toList());
  }

  private void quote(Call call) throws IOException {
    call.query();
    Fields body = call.body("resources");
    if (!body.has("resources")) {
      throw body.missing("resources");
    }
    Tariff tariff = Tariff.of(rules.current(), settings.prices(), null, clock.instant(), null);
    BigDecimal total = BigDecimal.ZERO;
    for (Fields item : body.objects("resources")) {
      item.only("service", "volume", "desc");
      Resource resource =
          item.object("desc")
              .map(desc -> new Resource(desc.labels("groupby"), desc.labels("metadata")))
              .orElseGet(() -> new Resource(Map.of(), Map.of()));
      BigDecimal volume = item.decimal("volume").orElseThrow(() -> item.missing("volume"));
      Point point = tariff.price(item.requiredText("service"), Point.unpriced(resource, volume));
      total = total.add(point.price());
    }
    call.reply(200, total.toPlainString());
  }

  private static void addScripts(Router router) {
    Router.Handler refused =
        Guarded.config(
            call -> {
              throw RuleException.pyscripts();
            });
    Router.Handler missing =
        Guarded.config(
            call -> {
              throw new ApiException(
                  404, "No such script; " + RuleException.pyscripts().getMessage());
            });
    router.get(
        SCRIPTS,
        Guarded.config(
            call -> {
              call.query("no_data");
              call.reply(200, Map.of("scripts", List.of()));
            }));
    router.post(SCRIPTS, refused);
    router.get(SCRIPTS + "/{id}", missing);
    for (String path : List.of(SCRIPTS, SCRIPTS + "/{id}")) {
      router.put(path, refused);
      router.delete(path, missing);
    }
  }
}
