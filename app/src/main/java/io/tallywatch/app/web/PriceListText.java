package io.tallywatch.app.web;

import io.tallywatch.app.wire.Documents;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.PriceList;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The price list as YAML, for the what-if page to edit. */
final class PriceListText {
  private PriceListText() {}

  /** The list may hold other projects' terms, so all but an administrator get only the meters. */
  static String of(RatingSettings settings, boolean admin) {
    PriceList list = admin ? settings.prices() : null;
    StringBuilder yaml =
        new StringBuilder(
            "currency: %s\nprices:\n"
                .formatted(settings.currency().isEmpty() ? "USD" : settings.currency()));
    if (list == null) {
      settings.meters().stream()
          .map(Meter::type)
          .distinct()
          .forEach(type -> yaml.append("  # - {meter: %s, price: 1}\n".formatted(quoted(type))));
    } else {
      list.prices().forEach(price -> yaml.append("  - {").append(spell(price)).append("}\n"));
    }
    return yaml.toString();
  }

  private static String spell(PriceList.Price price) {
    StringJoiner keys =
        new StringJoiner(", ")
            .add("meter: " + quoted(price.meter()))
            .add("price: " + price.perUnit().toPlainString());
    if (!price.match().isEmpty()) {
      keys.add(
          price.match().entrySet().stream()
              .map(label -> quoted(label.getKey()) + ": " + quoted(label.getValue()))
              .collect(Collectors.joining(", ", "match: {", "}")));
    }
    Optional.ofNullable(price.from()).ifPresent(time -> keys.add("from: " + time));
    Optional.ofNullable(price.until()).ifPresent(time -> keys.add("until: " + time));
    return keys.toString();
  }

  private static String quoted(String text) {
    return text.matches("(?!null$|Null$|NULL$)\\w[\\w.-]*") ? text : Documents.of(text).toString();
  }
}
