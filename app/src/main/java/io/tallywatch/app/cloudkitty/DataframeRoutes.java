package io.tallywatch.app.cloudkitty;

import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Confinement;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.app.wire.Turns;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Version 2's dataframes: single points, read and posted. */
final class DataframeRoutes {
  /** What the points of one entry share. */
  private record Key(@Nullable String scope, Period period, String type, String unit) {}

  private final Usage usage;
  private final LedgerStore ledger;
  private final String currency;

  DataframeRoutes(Usage usage, LedgerStore ledger, String currency) {
    this.usage = usage;
    this.ledger = ledger;
    this.currency = currency;
  }

  void addTo(Router router, Turns scans) {
    router.get("/v2/dataframes", scans.limit(this::get));
    router.post("/v2/dataframes", new Turns(1).limit(this::post));
  }

  private void get(Call call) throws IOException {
    call.caller().require("dataframes:get", call.caller().projectId());
    Fields query = call.query("begin", "end", "filters", "offset", "limit");
    Selection selection = usage.filtered(call.caller(), query);
    Page page = Page.of(query);
    long total = ledger.summarize(selection, List.of()).stream().mapToLong(Total::points).sum();
    int size = page.size(total);
    if (size == 0) {
      throw Page.nothingFound();
    }
    call.stream(
        json -> {
          json.writeStartObject();
          json.writeNumberField("total", total);
          json.writeArrayFieldStart("dataframes");
          Frames frames = new Frames(json);
          Frames.scan(ledger, selection, page.offset(), size, frames::add);
          frames.flush();
          json.writeEndArray();
          json.writeEndObject();
        });
  }

  private void post(Call call) throws IOException {
    call.require("dataframes:add");
    call.query();
    Fields body = call.body("dataframes");
    List<Fields> frames = body.objects("dataframes");
    if (frames.isEmpty()) {
      throw body.invalid("dataframes", "must not be empty");
    }
    Map<Key, List<Point>> points = new LinkedHashMap<>();
    for (Fields frame : frames) {
      Period period = period(frame.only("period", "usage"));
      Fields types = frame.object("usage").orElseThrow(() -> frame.missing("usage"));
      for (String type : types.names()) {
        if (type.isEmpty()) {
          throw frame.invalid("usage", "holds a type with no name");
        }
        types.objects(type).forEach(point -> read(point, period, type, points));
      }
    }
    points.keySet().forEach(key -> Confinement.check(call.caller(), key.scope()));
    ledger.post(points.entrySet().stream().map(e -> entry(e.getKey(), e.getValue())).toList());
    call.reply(204);
  }

  private static Period period(Fields frame) {
    Fields period =
        frame.object("period").orElseThrow(() -> frame.missing("period")).only("begin", "end");
    Instant begin = period.time("begin").orElseThrow(() -> period.missing("begin"));
    Instant end = period.time("end").orElseThrow(() -> period.missing("end"));
    if (!begin.isBefore(end)) {
      throw period.invalid("end", "must be after 'begin'");
    }
    return new Period(begin, end);
  }

  private void read(Fields point, Period period, String type, Map<Key, List<Point>> points) {
    point.only("vol", "rating", "groupby", "metadata");
    Fields vol = point.object("vol").orElseThrow(() -> point.missing("vol")).only("unit", "qty");
    String unit = vol.text("unit").orElseThrow(() -> vol.missing("unit"));
    BigDecimal qty = vol.decimal("qty").orElseThrow(() -> vol.missing("qty"));
    Optional<BigDecimal> price =
        point.object("rating").flatMap(rating -> rating.only("price").decimal("price"));
    Resource resource = new Resource(point.labels("groupby"), point.labels("metadata"));
    String scope = resource.groupby().getOrDefault(usage.scopeKey(), "");
    points
        .computeIfAbsent(
            new Key(scope.isEmpty() ? null : scope, period, type, unit),
            unused -> new ArrayList<>())
        .add(new Point(resource, qty, price.orElse(BigDecimal.ZERO), price.isPresent()));
  }

  private Entry entry(Key key, List<Point> points) {
    return new Entry(
        key.scope(),
        key.period(),
        key.type(),
        key.unit(),
        currency,
        Entry.Origin.POSTED,
        null,
        null,
        points);
  }
}
