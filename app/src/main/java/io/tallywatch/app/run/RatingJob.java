package io.tallywatch.app.run;

import io.tallywatch.app.access.Guards;
import io.tallywatch.config.AccessSettings;
import io.tallywatch.config.Config;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.config.Role;
import io.tallywatch.console.Table;
import io.tallywatch.models.internal.Scalars;
import io.tallywatch.rating.CloudKittyMeter;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.QueryMeter;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What there is to say about a rating job before it runs. Opens nothing. */
final class RatingJob {
  private RatingJob() {}

  /** The warnings that the config's loader cannot give. Refuses a policy that cannot be used. */
  static List<String> warnings(Config config, RatingSettings rating) {
    AccessSettings access = rating.access();
    List<String> warnings = new ArrayList<>();
    if (!access.policy().isEmpty()) {
      warnings.addAll(Guards.check(access));
    }
    if (config.server().accessToken() != null
        && access.strategy() != AccessSettings.Strategy.TOKEN) {
      warnings.add("server.access_token does not guard the rating API: auth_strategy does that");
    }
    return warnings;
  }

  static void print(RatingSettings rating, LedgerPlace ledger, PrintWriter out) {
    String place = ledger.describe();
    Table meters = new Table("METER", "UNIT", "PRICE", "MEASURES");
    for (Meter meter : rating.meters()) {
      meters.add(meter.type(), meter.unit(), price(meter, rating.prices()), measure(meter));
    }
    meters.print(out);
    out.println();
    Table job = new Table("Scopes", "by %s, from %s".formatted(rating.scopeKey(), scopes(rating)));
    job.add(
        "Periods",
        "%s long, rated %s after they end, in the zone %s"
            .formatted(
                Scalars.format(rating.period()), Scalars.format(rating.delay()), rating.zone()));
    job.add("Ledger", place);
    Duration retention = rating.retention();
    if (retention != null) {
      job.add("Retention", "rated data is deleted after " + Scalars.format(retention));
    }
    if (rating.role() == Role.API) {
      job.add("Role", "only the API; a processor has to rate");
    }
    job.add(
        "API",
        rating.role() == Role.PROCESSOR ? "none: this is a processor" : access(rating.access()));
    job.print(out);
    out.println();
  }

  private static String scopes(RatingSettings rating) {
    return switch (rating.fetcherName()) {
      case "meters" -> "the meters' data";
      case "source" -> "a fixed list";
      default -> "the %s fetcher".formatted(rating.fetcherName());
    };
  }

  private static String access(AccessSettings access) {
    return switch (access.strategy()) {
      case NOAUTH -> "open to everyone, as an administrator";
      case TOKEN -> "for server.access_token, or with none set for this host";
      case KEYSTONE -> access.keystone() == null ? "refuses every request" : "for Keystone tokens";
    };
  }

  private static String price(Meter meter, @Nullable PriceList list) {
    if (list == null) {
      return "hashmap rules";
    }
    List<String> amounts =
        list.prices().stream()
            .filter(price -> price.meter().equals(meter.type()))
            .map(PriceList.Price::perUnit)
            .sorted()
            .map(BigDecimal::toPlainString)
            .distinct()
            .toList();
    if (amounts.isEmpty()) {
      return "hashmap rules";
    }
    String highest = amounts.size() == 1 ? "" : " to " + amounts.get(amounts.size() - 1);
    return amounts.get(0) + highest + " " + list.currency();
  }

  private static String measure(Meter meter) {
    if (meter instanceof QueryMeter query) {
      return query.kind() == QueryMeter.Kind.COUNTER
          ? "a counter's increase, read every " + Scalars.format(query.step())
          : "a gauge per %s, read every %s"
              .formatted(Scalars.format(query.per()), Scalars.format(query.step()));
    }
    CloudKittyMeter entry = (CloudKittyMeter) meter;
    return "%s of %s%s"
        .formatted(
            entry.aggregation(),
            entry.rangeFunction().isEmpty() ? "" : entry.rangeFunction() + " of ",
            entry.metric());
  }
}
