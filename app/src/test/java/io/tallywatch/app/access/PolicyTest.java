package io.tallywatch.app.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.reader.internal.Identity;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String SUMMARY = "summary:get_summary";

  private static Caller caller(
      Map<String, String> overrides, @Nullable String project, String... roles) {
    return new Policy(overrides)
        .caller(new Identity("user", project, Set.of(roles), true, Instant.MAX));
  }

  private static boolean allows(Caller caller, String rule, @Nullable String target) {
    try {
      caller.require(rule, target);
      return true;
    } catch (ApiException refusal) {
      assertThat(refusal.status()).isEqualTo(403);
      return false;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "reader, shop, summary:get_summary, shop, true",
    "reader, shop, summary:get_summary, lab, false",
    "reader, shop, summary:get_summary, , false",
    "reader, , summary:get_summary, , false",
    "rating, shop, summary:get_summary, shop, false",
    "admin, shop, summary:get_summary, lab, true",
    "admin, , scope:reset_state, , true",
    "reader, shop, rating:module_config, shop, false",
    "rating, , info:get_config, , true"
  })
  void theDefaultsAreCloudKittys(
      String role,
      @Nullable String project,
      String rule,
      @Nullable String target,
      boolean allowed) {
    assertThat(allows(caller(Map.of(), project, role), rule, target)).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource({
    "'', true",
    "@, true",
    "!, false",
    "role:BILLING, true",
    "role:bill, false",
    "is_admin:True, false",
    "is_admin:False, true",
    "@ or @ and !, true",
    "! and @ or @, true",
    "(@ OR @) AND !, false",
    "not ! and !, false",
    "not (! and !), true",
    "((role:billing and project_id:%(project_id)s)), true",
    "rule:admin_or_owner, true",
    "rule:project_member_or_admin, false"
  })
  void anOverrideIsReadAsOsloPolicyReadsIt(String text, boolean allowed) {
    assertThat(allows(caller(Map.of(SUMMARY, text), "shop", "billing"), SUMMARY, "shop"))
        .isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          not domain_id:x          | 'domain_id:x', which is not supported
          role:%(role)s            | not supported
          role:                    | not supported
          rule:nobody              | 'nobody', which does not exist
          rule:summary:get_summary | circle
          (@ or !                  | lacks a ')'
          @)                       | ')' where
          @ @                      | '@' where
          @ and                    | ends where a check belongs
          ` `                      | ends where a check belongs
          """)
  void whatIsNotUnderstoodIsRefusedByName(String text, String problem) {
    assertThatThrownBy(() -> new Policy(Map.of(SUMMARY, text)))
        .isInstanceOf(TallywatchException.class)
        .hasMessageContainingAll("policy_file", SUMMARY, problem);
  }

  @Test
  void aRuleThatIsTooDeepOrTooLargeIsRefused() {
    Map<String, String> doubling = new HashMap<>(Map.of("r30", "@"));
    for (int i = 0; i < 30; i++) {
      doubling.put("r" + i, "rule:r%1$d and rule:r%1$d".formatted(i + 1));
    }

    assertThatThrownBy(() -> new Policy(doubling)).hasMessageContaining("1000 words");
    assertThatThrownBy(() -> new Policy(Map.of(SUMMARY, "(".repeat(40) + "@" + ")".repeat(40))))
        .hasMessageContaining("32 deep");
    assertThatThrownBy(() -> new Policy(Map.of(SUMMARY, "not ".repeat(1_000_000) + "@")))
        .hasMessageContaining("1000 words");
  }

  @Test
  void onlyContextIsAdminMakesAnAdministrator() {
    Map<String, String> moved = Map.of("context_is_admin", "role:billing or is_admin:True");

    assertThat(caller(Map.of(SUMMARY, "@"), "shop", "billing").isAdmin()).isFalse();
    assertThat(caller(moved, "shop", "billing").isAdmin()).isTrue();
    assertThat(caller(moved, "shop", "admin").isAdmin()).isFalse();
  }

  @Test
  void anOlderFileThatClosesTheReportsStillClosesThem() {
    Caller reader = caller(Map.of("admin_or_owner", "is_admin:True"), "shop", "reader");

    assertThat(allows(reader, SUMMARY, "shop")).isFalse();
  }

  @Test
  void aRuleWithNoEffectIsReportedButAHelperOrARepeatedDefaultIsNot() {
    Policy policy =
        new Policy(
            Map.of("sumary:get", "!", "helper", "role:x", SUMMARY, "rule:helper", "default", ""));

    assertThat(policy.warnings()).singleElement().asString().contains("'sumary:get' has no effect");
  }
}
