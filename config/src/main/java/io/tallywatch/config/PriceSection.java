package io.tallywatch.config;

import static java.util.Objects.requireNonNull;

import io.tallywatch.models.internal.Spelling;
import io.tallywatch.rating.CloudKittyMeter;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.PriceList.Price;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads {@code rating.prices} and its currency, from the config or from a file of their own. */
final class PriceSection {
  private static final String PRICES = "prices";
  private static final String CURRENCY = "currency";
  private static final String EXAMPLE = "such as [{meter: gpu, price: 1.20}]";
  private static final List<String> KEYS = List.of("meter", "price", "match", "from", "until");
  private static final Set<String> CALENDAR =
      Set.of("year", "month", "day_of_the_year", "week_of_the_year");

  private final RatingDraft job;
  private final Map<String, List<Meter>> meters;

  private PriceSection(RatingDraft job) {
    this.job = job;
    meters =
        job.meters.stream()
            .collect(Collectors.groupingBy(Meter::type, LinkedHashMap::new, Collectors.toList()));
  }

  static void read(Section rating, NamedFiles files, Placeholders placeholders, RatingDraft job) {
    PriceSection section = new PriceSection(job);
    job.currency = rating.value(CURRENCY, PriceSection::currency).orElse("");
    if (rating.isSet(PRICES) && rating.keys().raw(PRICES) instanceof String) {
      ConfigFile file = files.require(rating, PRICES, "");
      YamlFile.plain(file, placeholders, rating.report(), "it has the keys currency and prices")
          .run(section::file);
    } else if (rating.isSet(PRICES)) {
      section.list(rating);
    }
    section.warnOfUnpriced(rating);
  }

  /** A list that is only tried out. The text may be anyone's, so it sees no variable. */
  static PriceList readOther(ConfigFile file, RatingDraft job, Consumer<ConfigWarning> warnings) {
    RatingDraft trial = new RatingDraft();
    trial.meters.addAll(job.meters);
    trial.scopeKey = job.scopeKey;
    trial.zone = job.zone;
    trial.currency = job.currency;
    Report report = new Report(new Document(new Place(file.name(), 1), YamlLimits.GUEST));
    YamlFile.plain(file, Placeholders.KEPT, report, "it has the keys currency and prices")
        .run(new PriceSection(trial)::file);
    report.warnings().forEach(warnings);
    return requireNonNull(trial.prices);
  }

  /** Only ISO 8601, since 01/02 means different days in different countries. */
  static Instant time(String text, ZoneId zone) {
    try {
      return Instants.iso(text, zone);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "must be a date written year-month-day, such as 2026-07-01 or 2026-07-01T12:00Z, got '%s'"
              .formatted(text),
          e);
    }
  }

  private void file(Section in) {
    in.refuseOthers(List.of(CURRENCY, PRICES));
    String currency = in.value(CURRENCY, PriceSection::currency).orElse(job.currency);
    if (!job.currency.isEmpty() && !job.currency.equals(currency)) {
      throw in.error(
          CURRENCY,
          "is %s, but rating.currency is %s; remove one".formatted(currency, job.currency));
    }
    job.currency = currency;
    in.need(PRICES, in.isSet(PRICES), EXAMPLE);
    list(in);
  }

  private void list(Section in) {
    if (!(in.keys().raw(PRICES) instanceof List)) {
      throw in.error(PRICES, "must be a list, " + EXAMPLE);
    }
    List<Section> entries = in.items(PRICES);
    List<Price> prices = entries.stream().map(entry -> entry.read(this::price)).toList();
    in.need(CURRENCY, !job.currency.isEmpty(), "such as EUR or USD");
    job.prices = in.blame(PRICES, () -> new PriceList(job.currency, prices));
    for (int i = 0; i < prices.size(); i++) {
      if (leavesOneDay(prices.get(i), prices)) {
        entries
            .get(i)
            .warn(
                "until",
                "is the first moment without this price, so one day is left before the next;"
                    + " set it to the next price's from");
      }
    }
  }

  private Price price(Section in) {
    in.refuseOthers(KEYS);
    in.refuseNulls();
    String meter = in.text("meter").orElseThrow(() -> in.missing("meter", "a meter's name"));
    List<Meter> named = meters.get(meter);
    if (named == null) {
      throw in.error(
          "meter", "'%s' is no meter%s".formatted(meter, Spelling.hint(meter, meters.keySet())));
    }
    BigDecimal perUnit =
        in.value("price", ExactNumbers::decimal)
            .orElseThrow(() -> in.missing("price", "the cost of one unit, such as 1.20"));
    Map<String, String> match = in.child("match").read(labels -> match(labels, named));
    Optional<Instant> from = in.keys().value("from", text -> time(text, job.zone));
    Optional<Instant> until = in.keys().value("until", text -> time(text, job.zone));
    Price undated = in.blame("price", () -> Price.of(meter, perUnit).withMatch(match));
    Price begun = from.map(undated::withFrom).orElse(undated);
    return in.blame("until", () -> until.map(begun::withUntil).orElse(begun));
  }

  private Map<String, String> match(Section in, List<Meter> named) {
    in.refuseNulls();
    Map<String, String> match = new HashMap<>();
    for (String label : in.keys().keys()) {
      match.put(label, in.keys().text(label, ""));
      if (named.stream().noneMatch(meter -> mayHave(meter, label))) {
        in.warn(label, "is a label that the meter drops; add it to its groupby or metadata");
      }
    }
    return match;
  }

  private boolean mayHave(Meter meter, String label) {
    return !(meter instanceof CloudKittyMeter entry)
        || label.equals(job.scopeKey)
        || CALENDAR.contains(label)
        || entry.groupby().contains(label)
        || entry.metadata().contains(label);
  }

  /** The mark of an {@code until} that was meant to include its day. */
  private boolean leavesOneDay(Price price, List<Price> all) {
    Instant until = price.until();
    if (until == null) {
      return false;
    }
    Instant dayAfter = until.atZone(job.zone).plusDays(1).toInstant();
    List<Price> alike = new ArrayList<>(all);
    alike.removeIf(it -> !it.meter().equals(price.meter()) || !it.match().equals(price.match()));
    return alike.stream().anyMatch(next -> dayAfter.equals(next.from()))
        && alike.stream().noneMatch(next -> next.isInEffect(until));
  }

  /** Without a price list, hashmap rules are what prices the meters of metrics.yml. */
  private void warnOfUnpriced(Section rating) {
    PriceList list = job.prices;
    meters.forEach(
        (type, named) -> {
          boolean own = !(named.get(0) instanceof CloudKittyMeter);
          boolean unpriced =
              list == null
                  ? own
                  : list.prices().stream().noneMatch(price -> price.meter().equals(type));
          if (unpriced) {
            rating
                .report()
                .warn(
                    Document.join(rating.path(), own ? List.of("meters", type) : List.of(PRICES)),
                    "has no price%s: unless a hashmap rule gives one, it costs 0"
                        .formatted(own ? "" : " for '" + type + "'"));
          }
        });
  }

  private static String currency(String text) {
    try {
      return Currency.getInstance(text.strip().toUpperCase(Locale.ROOT)).getCurrencyCode();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "must be an ISO 4217 code such as EUR or USD, got '%s'".formatted(text), e);
    }
  }
}
