package io.tallywatch.app.takeover;

import io.tallywatch.rating.Period;
import java.math.BigDecimal;
import java.util.Locale;

/**
 * The resources of one scope, period and type whose bills differ for one cause.
 *
 * @param theirs CloudKitty's price for those resources
 * @param example what was found for the one that differs most
 */
public record Difference(
    String scope,
    Period period,
    String type,
    Cause cause,
    int resources,
    BigDecimal theirs,
    BigDecimal ours,
    String example) {
  /** Why. */
  public enum Cause {
    PRICE,
    QUANTITY,
    ONLY_IN_CLOUDKITTY,
    ONLY_IN_TALLYWATCH,
    OVERWRITTEN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  public BigDecimal amount() {
    return ours.subtract(theirs);
  }

  Difference plus(Difference other) {
    boolean larger =
        other.amount().abs().multiply(BigDecimal.valueOf(resources)).compareTo(amount().abs()) > 0;
    return new Difference(
        scope,
        period,
        type,
        cause,
        resources + other.resources,
        theirs.add(other.theirs),
        ours.add(other.ours),
        larger ? other.example : example);
  }
}
