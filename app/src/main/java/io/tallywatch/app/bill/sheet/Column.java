package io.tallywatch.app.bill.sheet;

import io.tallywatch.console.Words;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One column of rows of type {@code T}.
 *
 * @param cell gives a row's value, which is empty text where there is none
 */
public record Column<T>(String name, Kind kind, Function<T, String> cell) {
  /** Decides how a cell is spelled, aligned and guarded. */
  public enum Kind {
    TEXT,
    /** The text of a JSON object or list. */
    JSON,
    QUANTITY,
    MONEY,
    COUNT;

    boolean isNumber() {
      return this != TEXT && this != JSON;
    }
  }

  public static <T> Column<T> text(String name, Function<T, String> cell) {
    return new Column<>(name, Kind.TEXT, cell);
  }

  public static <T> Column<T> json(String name, Function<T, String> cell) {
    return new Column<>(name, Kind.JSON, cell);
  }

  public static <T> Column<T> quantity(String name, Function<T, @Nullable BigDecimal> value) {
    return new Column<>(name, Kind.QUANTITY, row -> plain(value.apply(row)));
  }

  public static <T> Column<T> money(String name, Function<T, @Nullable BigDecimal> value) {
    return new Column<>(name, Kind.MONEY, row -> plain(value.apply(row)));
  }

  public static <T> Column<T> count(String name, ToLongFunction<T> value) {
    return new Column<>(name, Kind.COUNT, row -> Long.toString(value.applyAsLong(row)));
  }

  /** Every digit, with no exponent and no trailing zeros. */
  public static String plain(@Nullable BigDecimal number) {
    return number == null ? "" : Words.exact(number);
  }
}
