package io.tallywatch.app.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.app.wire.Guard;
import io.tallywatch.config.AccessSettings;
import io.tallywatch.config.AccessSettings.Strategy;
import io.tallywatch.core.Connection;
import io.tallywatch.reader.keystone.KeystoneSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Time and faults; {@code KeystoneIT} has the real Keystone. */
class GuardsTest {
  private static final Instant START = Instant.parse("2200-01-01T00:00:00Z");
  private static final Map<String, String> TOKEN = Map.of("X-Auth-Token", "callers");

  private final MockWebServer keystone = new MockWebServer();
  private Instant now = START;
  private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);

  @AfterEach
  void stop() {
    keystone.close();
  }

  private Guards.Open guard(Strategy strategy, @Nullable String accessToken) {
    return Guards.of(AccessSettings.of(strategy), () -> accessToken, clock);
  }

  private Guards.Open keystoneGuard(Duration cacheTime) throws IOException {
    keystone.start(InetAddress.getLoopbackAddress(), 0);
    vouch(Duration.ofHours(1));
    KeystoneSettings account =
        new KeystoneSettings(
            Connection.to("http://127.0.0.1:" + keystone.getPort()),
            new KeystoneSettings.ApplicationCredential("id", "secret"));
    return Guards.of(
        new AccessSettings(Strategy.KEYSTONE, account, null, cacheTime, Map.of()),
        () -> "callers",
        clock);
  }

  private void vouch(Duration life) {
    keystone.enqueue(
        new MockResponse.Builder()
            .addHeader("X-Subject-Token", "own")
            .body(
                "{\"token\":{\"user\":{\"id\":\"u\"},\"expires_at\":\"%s\"}}"
                    .formatted(START.plus(life)))
            .build());
  }

  private void answer(int status) {
    keystone.enqueue(new MockResponse.Builder().code(status).build());
  }

  private static Caller pass(Guard guard, Map<String, String> headers) {
    return guard.authenticate(InetAddress.getLoopbackAddress(), headers::get);
  }

  private static ApiException refusal(Guard guard, Map<String, String> headers) {
    return catchThrowableOfType(ApiException.class, () -> pass(guard, headers));
  }

  @Test
  void withNoauthEveryoneIsAnAdministrator() {
    Caller caller = pass(guard(Strategy.NOAUTH, "secret"), Map.of("Forwarded", "for=x"));

    assertThat(caller.isAdmin()).isTrue();
    assertThatThrownBy(() -> caller.require("scope:typo", null))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void withNoAccessTokenOnlyThisHostPasses() {
    Guard guard = guard(Strategy.TOKEN, null);

    assertThat(pass(guard, Map.of()).isAdmin()).isTrue();
    assertThat(refusal(guard, Map.of("Forwarded", "for=x", "X-Auth-Token", "")))
        .hasMessageContaining("server.access_token")
        .returns(403, ApiException::status);
  }

  @Test
  void theAccessTokenIsTakenFromEitherHeader() {
    Guard guard = guard(Strategy.TOKEN, "secret");

    assertThat(pass(guard, Map.of("Authorization", "Bearer secret")).isAdmin()).isTrue();
    assertThat(pass(guard, Map.of("X-Auth-Token", "secret")).isAdmin()).isTrue();
    assertThat(refusal(guard, Map.of()).status()).isEqualTo(401);
    assertThat(refusal(guard, TOKEN))
        .hasMessageContaining("server.access_token")
        .returns(401, ApiException::status);
  }

  @Test
  void keystoneWithNoAccountLetsNobodyInAndNamesTheSection() {
    assertThat(refusal(guard(Strategy.KEYSTONE, "callers"), TOKEN))
        .hasMessageContaining("[keystone_authtoken]")
        .returns(503, ApiException::status);
  }

  @Test
  void anAnswerIsTrustedForTheCacheTimeAndNoLongerEvenIfKeystoneIsDown() throws IOException {
    try (Guards.Open guard = keystoneGuard(Duration.ofMinutes(5))) {
      vouch(Duration.ofHours(1));
      answer(500);
      answer(404);

      pass(guard, TOKEN);
      now = START.plusSeconds(299);
      assertThat(pass(guard, TOKEN).userId()).isEqualTo("u");
      now = START.plusSeconds(300);
      assertThat(refusal(guard, TOKEN))
          .hasMessageNotContaining("127.0.0.1")
          .returns(503, ApiException::status);
      assertThat(refusal(guard, TOKEN).status()).isEqualTo(401);
    }
  }

  @Test
  void noTokenOutlivesItsExpiryWhateverTheCacheOrKeystoneSay() throws IOException {
    try (Guards.Open guard = keystoneGuard(Duration.ofMinutes(5))) {
      vouch(Duration.ofSeconds(10));
      vouch(Duration.ofSeconds(10));

      pass(guard, TOKEN);
      now = START.plusSeconds(10);

      assertThat(refusal(guard, TOKEN).headers())
          .containsEntry(
              "WWW-Authenticate",
              "Keystone uri=\"http://127.0.0.1:%d/\"".formatted(keystone.getPort()));
    }
  }

  @Test
  void aCacheTimeOfZeroAsksEachTime() throws IOException {
    try (Guards.Open guard = keystoneGuard(Duration.ZERO)) {
      vouch(Duration.ofHours(1));
      answer(404);

      pass(guard, TOKEN);

      assertThat(refusal(guard, TOKEN).status()).isEqualTo(401);
    }
  }
}
