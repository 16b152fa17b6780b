package io.tallywatch.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServersTest {
  @Test
  void victoriaMetricsGivesBackWhatWasImported() {
    RawSeries series =
        RawSeries.of(Map.of("__name__", "a", "k", "\"\\\né😀"), 1_700_000_000_000L, 1000, 1, 0.5);
    try (VictoriaMetrics vm = VictoriaMetrics.start()) {
      vm.importSeries(List.of(series));

      assertThat(vm.export("a")).containsExactly(series);
    }
  }

  @Test
  void serverThatCannotStartFailsWithItsLog() {
    assertThatThrownBy(() -> Prometheus.start("no_such_key: 1\n"))
        .hasMessageContaining("no_such_key");
  }
}
