package io.tallywatch.app.bill;

import io.tallywatch.app.bill.sheet.Column;
import io.tallywatch.rating.ledger.Basis;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns that say what an entry was rated with. */
final class Bases {
  private Bases() {}

  static <T> List<Column<T>> columns(
      Function<T, @Nullable Basis> basis, String ruleVersion, String priceList, String meters) {
    Function<T, Optional<Basis>> of = row -> Optional.ofNullable(basis.apply(row));
    return List.of(
        new Column<>(
            ruleVersion,
            Column.Kind.COUNT,
            row -> of.apply(row).map(known -> Long.toString(known.ruleVersion())).orElse("")),
        Column.text(priceList, row -> of.apply(row).map(Basis::priceList).orElse("")),
        Column.text(meters, row -> of.apply(row).map(Basis::meters).orElse("")));
  }
}
