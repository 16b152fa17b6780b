package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.testkit.Promtool;
import io.tallywatch.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class AlertRulesTest {
  static final Path RULES = Shared.projectRoot().resolve("deploy/alerts/tallywatch.yaml");
  private static final Path CASES = RULES.resolveSibling("tallywatch-test.yaml");

  private static List<String> alertsIn(Path file) throws IOException {
    return Pattern.compile("Tallywatch\\w+")
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group())
        .distinct()
        .toList();
  }

  @Test
  void theRulesPassTheirUnitTests() {
    assertThat(Promtool.run("check", "rules", RULES.toString())).contains("SUCCESS");
    assertThat(Promtool.run("test", "rules", CASES.toString())).contains("SUCCESS");
  }

  @Test
  void everyAlertFiresInSomeCaseAndIsInTheManual() throws IOException {
    assertThat(alertsIn(RULES))
        .isNotEmpty()
        .hasSameElementsAs(alertsIn(CASES))
        .hasSameElementsAs(alertsIn(Shared.projectRoot().resolve("docs/alerts.md")));
  }

  @Test
  void theRulesOnCostsAndHostsAreSound() {
    assertThat(Promtool.run("test", "rules", RULES.resolveSibling("costs-test.yaml").toString()))
        .contains("SUCCESS");
    assertThat(Promtool.run("check", "rules", RULES.resolveSibling("hosts.yaml").toString()))
        .contains("SUCCESS");
  }
}
