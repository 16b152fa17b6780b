package io.tallywatch.rating.internal.analysis;

import static java.math.BigDecimal.ZERO;

import io.tallywatch.rating.Period;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Why the bill of one range differs from that of another.
 *
 * @param total the sum of the lines, with no scope, type or resources
 * @param lines one for each scope and type, the largest change first
 */
public record BillChange(
    Period before, Period after, String currency, Line total, List<Line> lines) {
  /**
   * The four parts add up to {@code after} less {@code before}, exactly.
   *
   * @param prices what the later usage cost, less what it would have cost by the earlier rules
   * @param added resources that only the later range has, by the earlier rules
   * @param ended resources that only the earlier range has
   * @param usage resources that both have, by the earlier rules
   * @param resources those that moved most
   */
  public record Line(
      String scope,
      String type,
      BigDecimal before,
      BigDecimal after,
      BigDecimal prices,
      BigDecimal added,
      BigDecimal ended,
      BigDecimal usage,
      List<Mover> resources) {
    static final Line NONE = new Line("", "", ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, List.of());

    public BigDecimal change() {
      return after.subtract(before);
    }

    Line plus(Line other) {
      return new Line(
          scope,
          type,
          before.add(other.before),
          after.add(other.after),
          prices.add(other.prices),
          added.add(other.added),
          ended.add(other.ended),
          usage.add(other.usage),
          resources);
    }
  }

  /** A resource's cost in both ranges. */
  public record Mover(Map<String, String> labels, BigDecimal before, BigDecimal after) {}

  /** Compares the ranges, for some scopes or with null for all. */
  public static BillChange of(
      Books books, Period before, Period after, @Nullable Set<String> scopes) {
    OneCurrency currency = new OneCurrency(books);
    Set<String> all = new TreeSet<>(books.scopes(scopes, before));
    all.addAll(books.scopes(scopes, after));
    List<Line> lines = new ArrayList<>();
    for (String scope : all) {
      lines.addAll(new ChangeSplitter(books, scope, before, after, currency).lines());
    }
    lines.sort(Comparator.comparing((Line line) -> line.change().abs()).reversed());
    return new BillChange(
        before, after, currency.get(), lines.stream().reduce(Line.NONE, Line::plus), lines);
  }
}
