package io.tallywatch.app.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.explore.Ask;
import io.tallywatch.app.explore.Traits;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Matrix;
import io.tallywatch.app.wire.Turns;
import io.tallywatch.core.Series;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads a query for a caller, as it is or as a description. */
final class QueryRoutes {
  private static final String RANGE = "query! start end step nocache " + Datasources.PARAMETERS;

  /** A season or trend that explains this share of the variance is worth a model's while. */
  private static final double STRONG = 0.2;

  private final Datasources datasources;
  private final Turns turns = new Turns(2);

  QueryRoutes(Datasources datasources) {
    this.datasources = datasources;
  }

  void addTo(Operations api) {
    api.get(
        "/api/v1/query",
        "A range query's result, as Prometheus gives it",
        RANGE,
        inTurn(this::proxy));
    api.post("/api/v1/query", "The same", RANGE, inTurn(this::proxy));
    api.get(
        "/api/v1/timeseries/characteristics",
        "Trend, seasons, gaps and spikes of a query's first series",
        "query! start end step timezone short_gap_steps verbose limit " + Datasources.PARAMETERS,
        inTurn(this::describe));
  }

  private Operations.Handler inTurn(Operations.Handler handler) {
    return (call, in) -> turns.limit(same -> handler.handle(same, in)).handle(call);
  }

  private void proxy(Call call, Fields in) throws IOException {
    List<Series> all =
        datasources.ask(call, in, "start", "end").read(Integer.MAX_VALUE, share -> {});
    call.stream(json -> Matrix.write(json, all));
  }

  private void describe(Call call, Fields in) throws IOException {
    ZoneId zone;
    try {
      zone = ZoneId.of(in.text("timezone").orElse("UTC"));
    } catch (DateTimeException e) {
      throw in.invalid("timezone", "must be a zone such as Europe/Berlin");
    }
    Ask ask = datasources.ask(call, in, "start", "end");
    int shortGap = in.integer("short_gap_steps", 0, 1_000_000).orElse(2);
    List<Traits> all =
        ask.read(in.integer("limit", 1, 1000).orElse(100), share -> {}).stream()
            .flatMap(series -> Traits.of(series, ask.query().step(), zone, shortGap).stream())
            .toList();
    Function<Predicate<Traits>, Long> count = test -> all.stream().filter(test).count();
    ObjectNode reply = Documents.object().put("status", "success");
    ObjectNode data =
        reply
            .putObject("data")
            .put("series", all.size())
            .put("with_trend", count.apply(one -> one.trendStrength() > STRONG))
            .put(
                "with_daily_season",
                count.apply(one -> one.daily() != null && one.daily() > STRONG))
            .put(
                "with_weekly_season",
                count.apply(one -> one.weekly() != null && one.weekly() > STRONG))
            .put("with_gaps", count.apply(one -> one.missingPoints() > 0))
            .put("with_spikes", count.apply(one -> one.spikeShare() > 0));
    if (in.flag("verbose").orElse(false)) {
      data.set("details", Documents.of(all));
    }
    call.reply(200, reply);
  }
}
