package io.tallywatch.models.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
  private static final List<String> KEYS = List.of("decay", "threshold", "z_threshold");

  @ParameterizedTest
  @CsvSource({"decai, decay", "dceay, decay", "THRESHOLD, threshold", "z-threshold, z_threshold"})
  void slipGetsTheWordThatWasMeant(String typed, String meant) {
    assertThat(Spelling.hint(typed, KEYS)).isEqualTo("; did you mean '%s'?", meant);
  }

  @Test
  void unrelatedWordGetsTheNearestWithNoClaimThatItWasMeant() {
    assertThat(Spelling.hint("dummy", KEYS)).isEqualTo("; the nearest valid name is 'decay'");
    assertThat(Spelling.hint("x".repeat(1_000_000), KEYS)).startsWith("; the nearest valid name");
  }

  @Test
  void noCandidatesGiveNoHint() {
    assertThat(Spelling.hint("decay", List.of())).isEmpty();
  }
}
