package io.tallywatch.rating.internal.store;

import io.tallywatch.rating.Period;
import java.time.YearMonth;
import java.util.List;

/**
 * The closed months and their statements, neither of which ever changes. What is later rated or
 * posted for such a month is stored as an adjustment in the first open month after it.
 */
public interface Closings {
  /** The type of an adjustment's entry. */
  String ADJUSTMENT = "adjustment";

  /** An adjustment's label for the month that it corrects. */
  String MONTH_LABEL = "adjusted_month";

  /** An adjustment's label for the type that it corrects. */
  String TYPE_LABEL = "adjusted_type";

  /** Oldest first. */
  List<Closing> all();

  /**
   * Freezes a month and stores its statements, in one transaction.
   *
   * @param currency stands in where an entry names none
   * @return the month as it is stored, which is the earlier closing if there was one
   */
  Closing close(Closing wanted, String currency);

  /** The lines that {@link #close} would store now. */
  List<StatementLine> draft(Period range, String currency);

  /** The stored lines of all scopes, by scope. */
  List<StatementLine> lines(YearMonth month);
}
