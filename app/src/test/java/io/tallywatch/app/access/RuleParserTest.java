package io.tallywatch.app.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.reader.internal.Identity;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RuleParserTest {
  private static final Check CHECK =
      new Check(new Identity("user", "shop", Set.of("held"), true, Instant.MAX), false, "shop");

  /** An expression whose outermost operator binds from 0 ({@code or}) to 2. */
  record Expression(String text, int binding, boolean value) {
    String within(int outer) {
      return binding < outer ? "(" + text + ")" : text;
    }
  }

  @Provide
  Arbitrary<Expression> expressions() {
    return Arbitraries.recursive(
        () ->
            Arbitraries.of(
                new Expression("role:held", 2, true),
                new Expression("role:other", 2, false),
                new Expression("project_id:%(project_id)s", 2, true),
                new Expression("!", 2, false)),
        inner ->
            Combinators.combine(inner, inner, Arbitraries.integers().between(0, 2))
                .as(RuleParserTest::join),
        0,
        5);
  }

  private static Expression join(Expression a, Expression b, int binding) {
    return switch (binding) {
      case 0 -> new Expression(a.text() + " or " + b.text(), 0, a.value() || b.value());
      case 1 -> new Expression(a.within(1) + " and " + b.within(1), 1, a.value() && b.value());
      default -> new Expression("not " + a.within(2), 2, !a.value());
    };
  }

  @Property(seed = "1")
  void aRuleMeansWhatItsOperatorsSay(@ForAll("expressions") Expression rule) {
    assertThat(RuleParser.parse("rule", Map.of("rule", rule.text())).test().test(CHECK))
        .isEqualTo(rule.value());
  }
}
