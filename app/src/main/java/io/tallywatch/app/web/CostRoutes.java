package io.tallywatch.app.web;

import static java.math.BigDecimal.ZERO;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.costs.Costs;
import io.tallywatch.app.costs.Moments;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.app.wire.Confinement;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Turns;
import io.tallywatch.config.ConfigFile;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.internal.analysis.BillChange;
import io.tallywatch.rating.internal.analysis.ResourceCosts;
import io.tallywatch.rating.internal.analysis.Review;
import io.tallywatch.rating.internal.analysis.Spend;
import io.tallywatch.rating.internal.analysis.WhatIf;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Selection;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cost analysis. Anyone but an administrator sees their own project alone. */
final class CostRoutes {
  private static final String ROOT = "/api/v1/costs/";
  private static final String RANGE = "from to scope";
  private static final String PAGE = " offset limit";

  /** A question, already confined to what its caller may see. */
  private record Asked(Fields in, Period range, @Nullable Set<String> scopes) {
    Selection selection() {
      return new Selection(
          range.begin(), range.end(), scopes, in.text("type").map(Set::of).orElse(null), Map.of());
    }

    /** Puts a page of the items, and how many there are, into a reply. */
    ObjectNode paged(ObjectNode reply, String name, List<?> items) {
      List<?> page =
          items.stream()
              .skip(in.integer("offset", 0, Integer.MAX_VALUE).orElse(0))
              .limit(in.integer("limit", 1, 10_000).orElse(100))
              .toList();
      return reply.put("count", items.size()).set(name, Documents.of(page));
    }
  }

  private final Costs costs;
  private final Turns turns = new Turns(2);

  CostRoutes(Costs costs) {
    this.costs = costs;
  }

  void addTo(Operations api) {
    api.get(
        ROOT + "spend",
        "Cost over time, by scope or type",
        RANGE + " type by" + PAGE,
        confined(this::spend));
    api.get(
        ROOT + "resources",
        "Each resource's cost, and the rules behind it",
        "from to scope! type!" + PAGE,
        confined(this::resources));
    api.get(
        ROOT + "anomalies",
        "Usage above the usual, ranked by its cost",
        RANGE + PAGE,
        review("anomalies", Review::anomalies));
    api.get(
        ROOT + "change",
        "Why the bill differs from an earlier range's",
        RANGE + " before_from before_to" + PAGE,
        confined(this::change));
    api.get(
        ROOT + "budgets",
        "Forecasts for the month in which the range ends",
        RANGE + PAGE,
        review("outlooks", Review::outlooks));
    api.get(
        ROOT + "checks",
        "Periods whose bill is in doubt",
        RANGE + PAGE,
        review("flags", Review::flags));
    api.post(
        ROOT + "what-if",
        "Stored usage under another price list",
        "prices! " + RANGE + PAGE,
        confined(this::whatIf));
    api.get(
        ROOT + "prices",
        "Today's price list as YAML, for an administrator to begin a what-if with",
        "",
        this::prices);
  }

  private Operations.Handler confined(Function<Asked, ObjectNode> answer) {
    return (call, in) -> {
      Caller caller = call.caller();
      caller.require("summary:get_summary", caller.projectId());
      Optional<String> scope = in.text("scope");
      scope.ifPresent(named -> Confinement.check(caller, named));
      Period recently = costs.recently();
      Instant to = time(in, "to").orElse(recently.end());
      Instant from =
          time(in, "from")
              .orElse(
                  in.has("to") ? to.minus(Duration.ofDays(Costs.DEFAULT_DAYS)) : recently.begin());
      Asked asked =
          new Asked(
              in,
              new Period(from, to),
              scope.isPresent() ? Set.of(scope.get()) : Confinement.visible(caller));
      turns
          .limit(
              same -> same.reply(200, answer.apply(asked).set("range", Documents.of(asked.range))))
          .handle(call);
    };
  }

  private Optional<Instant> time(Fields in, String name) {
    return asRequested(
        () ->
            in.text(name)
                .map(text -> Moments.parse(name, text, costs.settings().zone(), costs.now())));
  }

  /** What would be a fault of the config or the command line is the request's here. */
  private static <T> T asRequested(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (TallywatchException e) {
      throw new ApiException(400, e.getMessage());
    }
  }

  private ObjectNode spend(Asked asked) {
    Grouping.Column by =
        switch (asked.in.text("by").orElse("scope")) {
          case "scope" -> Grouping.Column.SCOPE;
          case "type" -> Grouping.Column.TYPE;
          default -> throw asked.in.invalid("by", "must be scope or type");
        };
    Spend spend = Spend.of(costs.books(), asked.selection(), by);
    List<BigDecimal> totals =
        IntStream.range(0, spend.times().size())
            .mapToObj(
                i ->
                    spend.groups().stream()
                        .map(group -> group.costs().get(i))
                        .reduce(ZERO, BigDecimal::add))
            .toList();
    ObjectNode reply =
        object(new Spend(spend.currency(), spend.step(), spend.total(), spend.times(), List.of()));
    return asked.paged(reply.set("totals", Documents.of(totals)), "groups", spend.groups());
  }

  private ObjectNode resources(Asked asked) {
    ResourceCosts found =
        ResourceCosts.of(
            costs.books(),
            asked.in.requiredText("scope"),
            asked.in.requiredText("type"),
            asked.range);
    return asked.paged(
        Documents.object().put("currency", found.currency()), "resources", found.resources());
  }

  private Operations.Handler review(String name, Function<Review, List<?>> part) {
    return confined(
        asked -> {
          Costs.Reviewed reviewed = costs.review(asked.range, asked.scopes);
          ObjectNode reply =
              Documents.object()
                  .put("note", reviewed.note())
                  .put("currency", costs.settings().currency());
          return asked.paged(reply, name, part.apply(reviewed.review()));
        });
  }

  private ObjectNode change(Asked asked) {
    Fields in = asked.in;
    Period before =
        in.has("before_from") || in.has("before_to")
            ? new Period(
                time(in, "before_from").orElseThrow(() -> in.missing("before_from")),
                time(in, "before_to").orElseThrow(() -> in.missing("before_to")))
            : costs.before(asked.range);
    BillChange change = BillChange.of(costs.books(), before, asked.range, asked.scopes);
    return asked.paged(
        object(new BillChange(before, asked.range, change.currency(), change.total(), List.of())),
        "lines",
        change.lines());
  }

  private ObjectNode whatIf(Asked asked) {
    List<String> warnings = new ArrayList<>();
    PriceList list =
        asRequested(
            () ->
                costs
                    .settings()
                    .readPrices(
                        new ConfigFile("prices", asked.in.longText("prices")),
                        warning -> warnings.add(warning.toString())));
    WhatIf trial = WhatIf.of(costs.books(), asked.selection(), list);
    ObjectNode reply =
        object(new WhatIf(trial.currency(), trial.total(), List.of()))
            .set("warnings", Documents.of(warnings));
    return asked.paged(reply, "lines", trial.lines());
  }

  private void prices(Call call, Fields in) throws IOException {
    call.reply(200, Map.of("prices", PriceListText.of(costs.settings(), call.caller().isAdmin())));
  }

  private static ObjectNode object(Object record) {
    return (ObjectNode) Documents.of(record);
  }
}
