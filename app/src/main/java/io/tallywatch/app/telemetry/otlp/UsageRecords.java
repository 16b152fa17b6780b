package io.tallywatch.app.telemetry.otlp;

import io.opentelemetry.api.logs.LogRecordBuilder;
import io.opentelemetry.api.logs.Logger;
import io.opentelemetry.api.logs.Severity;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.data.LogRecordData;
import io.opentelemetry.sdk.resources.Resource;
import io.tallywatch.console.Words;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.ledger.Entry;
import java.util.ArrayList;
import java.util.List;

/** Turns rated items into one exporter's log records. For one thread. */
final class UsageRecords {
  private static final String EVENT = "tallywatch.usage";

  private final List<LogRecordData> emitted = new ArrayList<>();
  private final Logger logger;

  UsageRecords(Resource resource) {
    logger =
        SdkLoggerProvider.builder()
            .setResource(resource)
            .addLogRecordProcessor((context, record) -> emitted.add(record.toLogRecordData()))
            .build()
            .get(Pipeline.SCOPE);
  }

  List<LogRecordData> of(List<UsageItem> items) {
    try {
      items.forEach(this::emit);
      return List.copyOf(emitted);
    } finally {
      emitted.clear();
    }
  }

  private void emit(UsageItem item) {
    Entry entry = item.entry();
    Point point = item.point();
    String quantity = Words.exact(point.qty());
    LogRecordBuilder record =
        logger
            .logRecordBuilder()
            .setEventName(EVENT)
            // Not the period's time: log stores refuse old entries, and a redo must come later.
            .setTimestamp(item.stored())
            .setContext(Context.root().with(Span.wrap(item.span())))
            .setSeverity(Severity.INFO)
            .setBody(
                item.scope() + " used " + quantity + " " + entry.unit() + " of " + entry.type())
            .setAttribute(EVENT + ".id", item.id())
            .setAttribute(EVENT + ".scope", item.scope())
            .setAttribute(EVENT + ".begin", entry.period().begin().toString())
            .setAttribute(EVENT + ".end", entry.period().end().toString())
            .setAttribute(EVENT + ".metric", entry.type())
            .setAttribute(EVENT + ".quantity", quantity)
            .setAttribute(EVENT + ".unit", entry.unit())
            .setAttribute(EVENT + ".price", Words.exact(point.price()))
            .setAttribute(EVENT + ".currency", entry.currency())
            .setAttribute(EVENT + ".priced", point.priced())
            .setAttribute(EVENT + ".redone", item.redone());
    point.resource().groupby().forEach((k, v) -> record.setAttribute(EVENT + ".groupby." + k, v));
    point.resource().metadata().forEach((k, v) -> record.setAttribute(EVENT + ".metadata." + k, v));
    record.emit();
  }
}
