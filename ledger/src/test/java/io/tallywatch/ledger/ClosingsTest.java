package io.tallywatch.ledger;

import static io.tallywatch.ledger.Samples.ALL;
import static io.tallywatch.ledger.Samples.HOUR;
import static io.tallywatch.ledger.Samples.at;
import static io.tallywatch.ledger.Samples.bill;
import static io.tallywatch.ledger.Samples.entries;
import static io.tallywatch.ledger.Samples.hours;
import static io.tallywatch.ledger.Samples.point;
import static io.tallywatch.ledger.Samples.posted;
import static io.tallywatch.ledger.Samples.rated;
import static io.tallywatch.ledger.Samples.scope;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tallywatch.rating.internal.store.Closing;
import io.tallywatch.rating.internal.store.StatementLine;
import io.tallywatch.rating.internal.store.Task;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Selection;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ClosingsTest extends OnEachStore {
  private static final YearMonth MARCH = YearMonth.of(2026, 3);
  private static final int APRIL = 31 * 24;
  private static final int MAY = APRIL + 30 * 24;
  private static final Selection IN_MARCH = Selection.of(at(0), at(APRIL));

  private List<StatementLine> statement = List.of();
  private List<Entry> frozen = List.of();

  private Closing close(YearMonth month, int from, int to) {
    return ledger
        .closings()
        .close(new Closing(month, hours(from, to), ZoneOffset.UTC, "Cloud", at(to + 1)), "EUR");
  }

  private void closeMarch() {
    ledger.progress().addScopes(List.of(scope("a", at(APRIL - 2)), scope("late", at(APRIL - 1))));
    ledger.advance(
        List.of(
            rated("a", APRIL - 2, APRIL - 1, "1.0025"),
            rated("a", APRIL - 1, APRIL, "2.0025"),
            rated("a", APRIL, APRIL + 1, "4")));
    close(MARCH, 0, APRIL);
    statement = ledger.closings().lines(MARCH);
    frozen = entries(ledger, IN_MARCH);
  }

  private List<String> april() {
    assertThat(ledger.closings().lines(MARCH)).isEqualTo(statement);
    assertThat(entries(ledger, IN_MARCH)).isEqualTo(frozen);
    return ledger.closings().draft(hours(APRIL, MAY), "EUR").stream()
        .map(
            line ->
                String.join(
                    " ", line.scope(), line.adjusts(), line.type(), line.amount().toString()))
        .toList();
  }

  @Test
  void aLineIsRoundedOnceAndAMonthClosedOnce() {
    closeMarch();

    assertThat(statement)
        .extracting(StatementLine::exact, StatementLine::amount)
        .containsExactly(tuple(new BigDecimal("3.0050"), new BigDecimal("3.01")));
    assertThat(close(MARCH, 0, 5).range()).isEqualTo(hours(0, APRIL));
    assertThat(close(MARCH.plusMonths(1), APRIL - 2, MAY).range()).isEqualTo(hours(APRIL, MAY));
    assertThat(StatementLine.round(new BigDecimal("-2.5"), "JPY")).isEqualTo("-3");
    assertThat(StatementLine.round(ONE, "KWD")).isEqualTo("1.000");
    assertThat(StatementLine.round(ONE, "")).isEqualTo("1.00");
  }

  @Test
  void aCorrectionIsBilledOnceInTheOpenMonth() {
    closeMarch();

    ledger.replace(List.of(rated("a", APRIL - 1, APRIL, "2.5025")), "redo");
    ledger.replace(List.of(rated("a", APRIL - 1, APRIL, "2.5025")), "redo");
    ledger.advance(List.of(rated("late", APRIL - 1, APRIL, "7")));
    ledger.fill(List.of(rated("late", APRIL - 1, APRIL, "7")));
    ledger.post(List.of(posted("a", 5, point("credit", "0", "-2"))));

    assertThat(april())
        .containsExactly("a  cpu 4.00", "a 2026-03 cpu -1.50", "late 2026-03 cpu 7.00");
  }

  @Test
  void aResetReprocessesWhatIsClosed() {
    closeMarch();

    ledger.progress().reset("a", at(APRIL - 1), HOUR);

    assertThat(april()).isEmpty();
    assertThat(ledger.progress().scopes().get(0).next()).isEqualTo(at(APRIL));
    Task task = ledger.progress().tasks().get(0);
    assertThat(ledger.reprocess(task, rated("a", APRIL - 1, APRIL, "1.0025"))).isTrue();
    assertThat(ledger.progress().tasks().get(0).isFinished()).isTrue();
    assertThat(april()).containsExactly("a 2026-03 cpu -1.00");
  }

  @Test
  void retentionKeepsTheStatementAndNothingIsBilledAgain() {
    closeMarch();
    ledger.expire(at(APRIL));
    frozen = List.of();

    assertThatThrownBy(() -> ledger.fill(List.of(rated("a", APRIL - 1, APRIL, "2"))))
        .hasMessageContaining("2026-03 is closed and retention has deleted");
    assertThatThrownBy(() -> ledger.progress().reset("a", at(3), HOUR))
        .hasMessageContaining("bill it twice");
    assertThatThrownBy(() -> ledger.progress().addTasks(List.of("a"), at(3), at(4), "why"))
        .hasMessageContaining("bill it twice");
    assertThat(ledger.advance(List.of(rated("late", APRIL - 1, APRIL, "7")))).hasSize(1);
    assertThat(april()).containsExactly("a  cpu 4.00");
  }

  @Test
  void whateverIsCorrectedTheMonthsAddUpToTheLatestRating() {
    closeMarch();
    SplittableRandom random = new SplittableRandom(1);
    Map<Integer, BigDecimal> latest =
        new HashMap<>(
            Map.of(
                APRIL - 2,
                new BigDecimal("1.0025"),
                APRIL - 1,
                new BigDecimal("2.0025"),
                APRIL,
                new BigDecimal(4)));
    for (int step = 0; step < 40; step++) {
      int hour = APRIL - 4 + random.nextInt(7);
      BigDecimal price = BigDecimal.valueOf(random.nextInt(1_000_000), 5);
      ledger.replace(List.of(rated("a", hour, hour + 1, price.toString())), "redo");
      latest.put(hour, price);
      if (step == 20) {
        close(MARCH.plusMonths(1), APRIL, MAY);
      }
      assertThat(bill(ledger))
          .isEqualByComparingTo(latest.values().stream().reduce(ZERO, BigDecimal::add));
    }
    assertThat(entries(ledger, IN_MARCH)).isEqualTo(frozen);
    assertThat(entries(ledger, ALL)).anyMatch(entry -> entry.period().begin().equals(at(MAY)));
  }
}
