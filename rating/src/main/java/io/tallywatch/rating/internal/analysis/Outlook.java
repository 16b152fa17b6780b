package io.tallywatch.rating.internal.analysis;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a scope's month is heading.
 *
 * @param budget null if it has none
 * @param spent what the ledger holds for the month
 * @param estimated what it has used since, which is not rated yet
 * @param forecast the month's total if usage, and any anomaly, goes on as it is
 * @param lower with {@code upper}, the range; null with under four days to go by
 * @param overrun the day on which the budget was passed, or is likely to be
 * @param state {@code over}, {@code likely}, {@code possible} or {@code within}; empty with no
 *     budget
 * @param days the total at the end of each day
 */
public record Outlook(
    String scope,
    String month,
    @Nullable BigDecimal budget,
    BigDecimal spent,
    BigDecimal estimated,
    BigDecimal forecast,
    @Nullable BigDecimal lower,
    @Nullable BigDecimal upper,
    @Nullable LocalDate overrun,
    String state,
    String currency,
    List<Day> days) {
  /** The month's total up to a day's end, which is a forecast unless {@code past}. */
  public record Day(LocalDate day, boolean past, double total, double lower, double upper) {}
}
