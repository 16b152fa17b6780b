package io.tallywatch.ledger;

import static io.tallywatch.ledger.Samples.BASIS;
import static io.tallywatch.ledger.Samples.HOUR;
import static io.tallywatch.ledger.Samples.at;
import static io.tallywatch.ledger.Samples.hours;
import static io.tallywatch.ledger.Samples.rated;
import static io.tallywatch.ledger.Samples.scope;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Doubt;
import io.tallywatch.rating.internal.store.Marks;
import io.tallywatch.rating.internal.store.RatedPeriod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DoubtsAndMarksTest extends OnEachStore {
  private static RatedPeriod doubted(int hour) {
    Period period = hours(hour, hour + 1);
    Doubt doubt = new Doubt("a", period, "cpu", Doubt.Kind.GAP, 2, "{id=\"é😀\"}");
    return new RatedPeriod("a", period, BASIS, List.of(), 0, List.of(doubt));
  }

  @Test
  void doubtsLeaveWithTheirPeriods() {
    ledger.progress().addScopes(List.of(scope("a", at(0))));
    ledger.advance(List.of(doubted(0), doubted(1), doubted(2), doubted(3)));
    assertThat(ledger.doubts("a", hours(0, 9))).hasSize(4);
    assertThat(ledger.doubts("b", hours(0, 9))).isEmpty();

    ledger.expire(at(1));
    ledger.replace(List.of(rated("a", 1, 2, "1")), "the data is back");
    ledger.progress().reset("a", at(3), HOUR);

    assertThat(ledger.doubts("a", hours(0, 9))).isEqualTo(doubted(2).doubts());
  }

  @Test
  void marksAreKeptByTopic() {
    ledger.marks().write("sent", Map.of("a", "1", "é😀", "2"));
    ledger.marks().write("sent", Map.of("a", "3"));

    assertThat(ledger.marks().read("sent")).isEqualTo(Map.of("a", "3", "é😀", "2"));
    assertThat(ledger.marks().read("other")).isEmpty();
  }

  @Test
  void aLeaseHasOneHolderUntilItEnds() {
    Marks marks = ledger.marks();

    assertThat(marks.lease("job", "one", at(0), at(1))).isTrue();
    assertThat(marks.lease("job", "two", at(0), at(1))).isFalse();
    assertThat(marks.lease("job", "one", at(0), at(2))).isTrue();
    assertThat(marks.lease("job", "two", at(1), at(3))).isFalse();
    assertThat(marks.lease("job", "two", at(2), at(3))).isTrue();
    assertThat(marks.lease("job", "one", at(2), at(3))).isFalse();
  }
}
