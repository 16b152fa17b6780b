package io.tallywatch.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScoreGuardTest {
  @ParameterizedTest
  @CsvSource({
    ", 127.0.0.1, , , 200",
    ", ::1, , , 200",
    ", 192.0.2.1, , , 403",
    ", 192.0.2.1, Authorization, Bearer null, 403",
    ", 192.0.2.1, X-Forwarded-For, 127.0.0.1, 403",
    ", 127.0.0.1, X-Forwarded-For, 192.0.2.1, 403",
    ", 127.0.0.1, Forwarded, for=192.0.2.1, 403",
    "t0ken, 127.0.0.1, , , 401",
    "t0ken, 192.0.2.1, Authorization, Bearer t0ken, 200",
    "t0ken, 192.0.2.1, Authorization, bearer t0ken, 200",
    "t0ken, 192.0.2.1, Authorization, Bearer t0ke, 401",
    "t0ken, 192.0.2.1, Authorization, Bearer T0KEN, 401",
    "t0ken, 192.0.2.1, Authorization, Bearer, 401",
    "t0ken, 192.0.2.1, Authorization, Digest t0ken, 401"
  })
  void scoresNeedTheTokenOrElseALocalPeer(
      String token, String peer, String header, String value, int status)
      throws UnknownHostException {
    assertThat(
            ScoreGuard.check(
                    token, InetAddress.getByName(peer), name -> name.equals(header) ? value : null)
                .map(ScoreGuard.Refusal::status)
                .orElse(200))
        .isEqualTo(status);
  }
}
