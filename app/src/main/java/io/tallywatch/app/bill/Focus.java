package io.tallywatch.app.bill;

import static io.tallywatch.app.bill.sheet.Column.json;
import static io.tallywatch.app.bill.sheet.Column.money;
import static io.tallywatch.app.bill.sheet.Column.quantity;
import static io.tallywatch.app.bill.sheet.Column.text;

import io.tallywatch.app.bill.sheet.Column;
import io.tallywatch.app.bill.sheet.Sheet;
import io.tallywatch.console.Failures;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.QueryMeter;
import io.tallywatch.rating.internal.analysis.Archive;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Grouping;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Streams a FOCUS 1.4 Cost and Usage dataset, with one row for each stored point. */
final class Focus {
  private final Extract extract;
  private final String issuer;
  private final Archive archive;

  /** A service has one category, so the first that a type is seen with holds for the file. */
  private final Map<String, String> categories = new HashMap<>();

  private Focus(Extract extract, String issuer) {
    this.extract = extract;
    this.issuer = issuer;
    archive = new Archive(extract.ledger());
  }

  static void print(Extract extract, String issuer) {
    List<String> currencies = extract.values(Grouping.Column.CURRENCY);
    if (currencies.contains("") && extract.currency().isEmpty()) {
      throw Failures.usage(
          "FOCUS needs a currency, and some of these prices were stored with none;"
              + " name theirs with --currency, such as --currency EUR");
    }
    Focus focus = new Focus(extract, issuer);
    Sheet<FocusRow> sheet = Format.FOCUS.open(focus.columns(), extract.console().out());
    extract.scan(
        entry -> {
          FocusRow.Shared shared = focus.shared(entry);
          entry
              .points()
              .forEach(point -> sheet.add(new FocusRow(new Charge(entry, point), shared)));
        });
    sheet.end();
    if (currencies.isEmpty()) {
      Holdings.note(extract);
    }
  }

  private List<Column<FocusRow>> columns() {
    List<Column<FocusRow>> columns = new ArrayList<>();
    columns.add(money("BilledCost", FocusRow::cost));
    columns.add(text("BillingAccountId", this::account));
    columns.add(text("BillingAccountName", this::account));
    columns.add(text("BillingCurrency", row -> extract.currencyOr(row.entry().currency())));
    columns.add(text("BillingPeriodEnd", row -> row.shared().billingEnd()));
    columns.add(text("BillingPeriodStart", row -> row.shared().billingStart()));
    columns.add(text("ChargeCategory", FocusRow::category));
    columns.add(text("ChargeClass", row -> ""));
    columns.add(text("ChargeDescription", row -> row.shared().description()));
    columns.add(text("ChargeFrequency", Focus::frequency));
    columns.add(text("ChargePeriodEnd", row -> row.shared().chargeEnd()));
    columns.add(text("ChargePeriodStart", row -> row.shared().chargeStart()));
    columns.add(quantity("ConsumedQuantity", row -> row.isUsage() ? row.point().qty() : null));
    columns.add(text("ConsumedUnit", row -> row.isUsage() ? row.unit() : ""));
    columns.add(money("ContractedCost", FocusRow::cost));
    columns.add(money("ContractedUnitPrice", FocusRow::unitPrice));
    columns.add(money("EffectiveCost", FocusRow::cost));
    columns.add(text("HostProviderName", row -> issuer));
    columns.add(text("InvoiceIssuerName", row -> issuer));
    columns.add(money("ListCost", FocusRow::cost));
    columns.add(money("ListUnitPrice", FocusRow::unitPrice));
    columns.add(quantity("PricingQuantity", FocusRow::pricingQuantity));
    columns.add(text("PricingUnit", FocusRow::pricingUnit));
    columns.add(text("RegionId", FocusRow::region));
    columns.add(text("RegionName", FocusRow::region));
    columns.add(text("ResourceId", FocusRow::resourceId));
    columns.add(text("ResourceName", FocusRow::resourceName));
    columns.add(text("ResourceType", FocusRow::resourceType));
    columns.add(text("ServiceCategory", row -> row.shared().serviceCategory()));
    columns.add(text("ServiceName", row -> row.entry().type()));
    columns.add(text("ServiceProviderName", row -> issuer));
    columns.add(text("SkuId", row -> row.entry().type()));
    columns.add(text("SkuMeter", row -> row.entry().type()));
    columns.add(json("SkuPriceDetails", row -> ""));
    columns.add(text("SkuPriceId", FocusRow::priceId));
    columns.add(text("SubAccountId", row -> row.charge().scope()));
    columns.add(text("SubAccountName", row -> row.charge().scope()));
    columns.add(json("Tags", row -> row.charge().labels()));
    columns.add(text("x_Origin", row -> row.charge().origin()));
    columns.add(text("x_Priced", row -> Boolean.toString(row.point().priced())));
    columns.addAll(
        Bases.columns(row -> row.entry().basis(), "x_RuleVersion", "x_PriceList", "x_Meters"));
    return columns;
  }

  /** What names no scope stays with whoever sends the bills. */
  private String account(FocusRow row) {
    return row.charge().scope().isEmpty() ? issuer : row.charge().scope();
  }

  private static String frequency(FocusRow row) {
    return row.entry().origin() == Entry.Origin.ADJUSTMENT ? "One-Time" : "Usage-Based";
  }

  private FocusRow.Shared shared(Entry entry) {
    Optional<Meter> meter = archive.meter(entry);
    Period month = Span.MONTH.around(entry.period().begin(), extract.zone());
    return new FocusRow.Shared(
        utc(month.begin()),
        utc(month.end()),
        utc(entry.period().begin()),
        utc(entry.period().end()),
        meter
            .map(Meter::description)
            .filter(text -> !text.isBlank())
            .orElse("Usage of " + entry.type()),
        categories.computeIfAbsent(
            entry.type(),
            type ->
                meter.orElse(null) instanceof QueryMeter own && !own.category().isEmpty()
                    ? own.category()
                    : usualCategory(type)));
  }

  /** CloudKitty's files name no category, but their types follow OpenStack's meters. */
  private static String usualCategory(String type) {
    return switch (type.replaceFirst("^ceilometer_", "").split("[._-]", 2)[0]) {
      case "instance", "compute", "cpu", "vcpus", "memory", "gpu" -> "Compute";
      case "volume", "image", "disk", "snapshot", "bucket", "storage", "radosgw" -> "Storage";
      case "network", "ip", "loadbalancer" -> "Networking";
      default -> "Other";
    };
  }

  private static String utc(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
