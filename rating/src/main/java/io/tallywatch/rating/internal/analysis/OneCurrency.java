package io.tallywatch.rating.internal.analysis;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;

/** The currency of a sum, which refuses a second. */
final class OneCurrency {
  private final String fallback;
  private String seen = "";

  OneCurrency(Books books) {
    fallback = books.currency();
  }

  void add(String stored) {
    String currency = stored.isEmpty() ? fallback : stored;
    if (!seen.isEmpty() && !currency.isEmpty() && !seen.equals(currency)) {
      throw new TallywatchException(
          ErrorKind.BAD_INPUT,
          "this would add %s to %s; choose a range with one currency".formatted(seen, currency));
    }
    seen = currency.isEmpty() ? seen : currency;
  }

  String get() {
    return seen.isEmpty() ? fallback : seen;
  }
}
