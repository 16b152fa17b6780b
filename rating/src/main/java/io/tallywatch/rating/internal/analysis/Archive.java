package io.tallywatch.rating.internal.analysis;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.PriceList;
import io.tallywatch.rating.internal.collect.MeterDocument;
import io.tallywatch.rating.internal.pricing.PriceListDocument;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.store.LedgerStore;
import io.tallywatch.rating.ledger.Basis;
import io.tallywatch.rating.ledger.Entry;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Brings back the rules, price lists and meters that entries were rated with. Thread-safe. */
public final class Archive {
  private final LedgerStore ledger;
  private final Rules rules;
  private final Map<String, PriceList> priceLists = new ConcurrentHashMap<>();
  private final Map<String, List<Meter>> meters = new ConcurrentHashMap<>();

  public Archive(LedgerStore ledger) {
    this.ledger = ledger;
    rules = new Rules(ledger.rules(), Clock.systemUTC(), false);
  }

  RuleBook currentBook() {
    return rules.current();
  }

  RuleBook book(Basis basis) {
    return rules.at(basis.ruleVersion());
  }

  @Nullable PriceList priceList(Basis basis) {
    String id = basis.priceList();
    return id == null
        ? null
        : priceLists.computeIfAbsent(id, absent -> PriceListDocument.read(document(id)));
  }

  /** Empty unless tallywatch measured the entry. */
  public Optional<Meter> meter(Entry entry) {
    Basis basis = entry.basis();
    if (basis == null) {
      return Optional.empty();
    }
    return meters
        .computeIfAbsent(basis.meters(), id -> MeterDocument.read(document(id)).meters())
        .stream()
        .filter(meter -> meter.type().equals(entry.type()))
        .findFirst();
  }

  private String document(String id) {
    return ledger
        .document(id)
        .orElseThrow(
            () ->
                new TallywatchException(
                    ErrorKind.BAD_INPUT,
                    "the ledger at %s has lost its document %s; restore it from a backup"
                        .formatted(ledger.place(), id)));
  }
}
