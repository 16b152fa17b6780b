package io.tallywatch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
  private final Connection connection = Connection.to("https://me:secret@vm:8428/a?key=secret");

  @Test
  void printsNoSecret() {
    assertThat(connection).hasToString("https://vm:8428/a");
    assertThat(new Connection.Basic("me", "secret") + " " + new Connection.Bearer("secret"))
        .doesNotContain("secret");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "vm:8428",
        "ftp://me:secret@vm",
        "http://me:secret@vm:99999",
        "http://me:secret%@vm"
      })
  void refusesABadUrlWithoutEchoingIt(String url) {
    assertThatThrownBy(() -> Connection.to(url))
        .isInstanceOf(TallywatchException.class)
        .hasMessageNotContaining("secret");
  }

  @Test
  void namesTheSettingThatIsWrong() {
    assertThatThrownBy(() -> connection.withTenant("../1")).hasMessageContaining("tenant_id");
    assertThatThrownBy(() -> connection.withTimeout(Duration.ZERO)).hasMessageContaining("timeout");
    assertThatThrownBy(() -> new Connection.Tls(true, null, null, Path.of("key")))
        .hasMessageContaining("tls_cert_file");
  }
}
