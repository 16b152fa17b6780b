package io.tallywatch.reader.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Connection;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.VectorSource;
import io.tallywatch.reader.keystone.KeystoneSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults and releases that the real test Keystone cannot show. */
class KeystoneFaultsTest {
  private static final Instant EXPIRY = Instant.parse("2200-01-01T00:00:00Z");

  private final MockWebServer server = new MockWebServer();
  private final Queue<MockResponse> replies = new ConcurrentLinkedQueue<>();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final AtomicInteger logins = new AtomicInteger();
  private Instant now = EXPIRY.minusSeconds(3600);
  private KeystoneSettings settings;
  private KeystoneClient client;

  @BeforeEach
  void start() throws IOException {
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            String token = request.getHeaders().get("X-Auth-Token");
            if (token == null) {
              return login();
            }
            asked.add(token + " " + request.getTarget());
            return replies.remove();
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
    settings =
        new KeystoneSettings(
            Connection.to(url() + "/identity"),
            new KeystoneSettings.ApplicationCredential("id", "secret"));
    InstantSource time = () -> now;
    client = new KeystoneClient(new KeystoneSession(settings, time.withZone(ZoneOffset.UTC)));
  }

  @AfterEach
  void stop() {
    client.close();
    server.close();
  }

  private String url() {
    return "http://127.0.0.1:" + server.getPort();
  }

  private MockResponse login() {
    return json(
            201,
            """
            {'token':{'user':{'id':'me'},'expires_at':'%s','catalog':[{'type':'metric-storage',
             'endpoints':[{'interface':'public','url':'%s/aetos'}]}]}}
            """
                .formatted(EXPIRY, url()))
        .addHeader("X-Subject-Token", "own-" + logins.incrementAndGet())
        .build();
  }

  private static MockResponse.Builder json(int status, String body) {
    return new MockResponse.Builder().code(status).body(body.replace('\'', '"'));
  }

  private void reply(int status, String body) {
    replies.add(json(status, body).build());
  }

  @Test
  void threadsShareOneTokenUntilShortlyBeforeItExpires() {
    assertThat(Stream.generate(client::token).parallel().limit(50)).containsOnly("own-1");
    now = EXPIRY.minusSeconds(121);
    assertThat(client.token()).isEqualTo("own-1");
    now = EXPIRY.minusSeconds(119);
    assertThat(client.token()).isEqualTo("own-2");
  }

  @Test
  void aSecondRefusalOfItsOwnTokenIsAFailureAndNoVerdictOnTheCaller() {
    reply(401, "");
    reply(401, "");

    assertThatThrownBy(() -> client.validate("callers")).hasMessageContaining("401 to a new token");
    assertThat(logins).hasValue(2);
  }

  @Test
  void aMalformedTokenIsInvalidWithoutAsking() {
    assertThat(List.of("", "a b", "a\r\nX: y", "é", "a,b", "a".repeat(4097)))
        .allSatisfy(token -> assertThat(client.validate(token)).isEmpty());
    assertThat(server.getRequestCount()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      textBlock =
          """
          500, callers own-1
          400, callers own-1
          403, callers own-1
          302, callers own-1
          200, callers own-1
          200, ``
          200, {'token':{}}
          200, `{'token':{'user':{'id':'u'},'expires_at':'callers'}}`
          200, `{'token':{'user':{'id':'u'},'project':{},'expires_at':'2200-01-01T00:00:00Z'}}`
          """)
  void aBrokenValidationFailsWithoutEchoingATokenAnywhere(int status, String body) {
    reply(status, body);

    assertThatThrownBy(() -> client.validate("callers"))
        .isInstanceOf(TallywatchException.class)
        .hasNoCause()
        .hasMessageNotContainingAny("callers", "own-1");
  }

  @Test
  void everyPageIsReadFromAuthUrlWhereverTheLinkPoints() {
    reply(200, "{'projects':[{'id':'a'}],'links':{'next':'" + url() + "/public?marker=a'}}");
    reply(200, "{'projects':[{'id':'b'}],'links':{'next':null}}");

    assertThat(client.projects(false, false)).containsExactly("a", "b");
    assertThat(asked)
        .containsExactly(
            "own-1 /identity/v3/projects?limit=500", "own-1 /identity/v3/projects?marker=a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          200 | {'projects':[{'id':'b'}],'truncated':true}       | list_limit
          200 | {'projects':[],'links':{'next':'?marker=a'}}     | /links/next
          200 | {'projects':[{'name':'b'}]}                      | /id
          200 | {'projects':[{'id':'b'}                          | other than JSON
          200 | {}                                               | /projects
          404 | {}                                               | auth_url
          503 | {}                                               | 503
          """)
  void aListThatIsNotWholeIsAFailure(int status, String secondPage, String message) {
    reply(200, "{'projects':[{'id':'a'}],'links':{'next':'?marker=a'}}");
    reply(status, secondPage);

    assertThatThrownBy(() -> client.projects(false, false)).hasMessageContaining(message);
  }

  @Test
  void aProjectWhoseRolesAreNotFoundIsDroppedOnlyIfItWasDeleted() {
    String both = "{'projects':[{'id':'a'},{'id':'b'}]}";
    reply(200, both);
    reply(404, "");
    reply(200, "{'projects':[{'id':'b'}]}");
    reply(200, "{'roles':[{'name':'rating'}]}");
    assertThat(client.projects(true, false)).containsExactly("b");

    reply(200, both);
    reply(404, "");
    reply(200, both);
    assertThatThrownBy(() -> client.projects(true, false))
        .hasMessageContaining("/projects/a/users/me/roles answered 404");
  }

  @Test
  void aetosGetsTheTokenAndANewOneAfterA401ButErrorsDoNot() {
    List<String> values = new ArrayList<>();
    try (VectorSource aetos = new AetosSource(settings, "public", null, Duration.ofSeconds(30))) {
      assertThat(server.getRequestCount()).isZero();
      Runnable query =
          () -> aetos.query("up".repeat(1_500), now, (labels, value) -> values.add(value));
      reply(401, "");
      reply(
          200,
          "{'status':'success','data':{'resultType':'vector','result':[{'metric':{},'value':[1,'7']}]}}");
      reply(403, "");
      reply(400, "bad query from own-2");

      query.run();
      assertThatThrownBy(query::run).hasMessageContaining("give it a role");
      assertThatThrownBy(query::run).hasMessageContaining("bad query from ***");
    }

    assertThat(values).containsExactly("7");
    assertThat(asked.get(0)).matches("own-1 /aetos/api/v1/query\\?query=[up]{3000}&time=[^&]+");
    assertThat(asked.get(1)).startsWith("own-2 /aetos/api/v1/query");
    assertThat(logins).hasValue(2);
  }
}
