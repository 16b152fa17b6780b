package io.tallywatch.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.Connection;
import io.tallywatch.core.TallywatchException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.SocketEffect;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The client runs in a JVM of its own, since the mock server starts the very threads in question.
 */
class ThreadsTest {
  @ParameterizedTest
  @ValueSource(strings = {"http", "https"})
  void closingLeavesNoThreadWhateverBecameOfTheCalls(String scheme) throws Exception {
    try (MockWebServer server = new MockWebServer()) {
      if (scheme.equals("https")) {
        server.useHttps(
            new HandshakeCertificates.Builder()
                .heldCertificate(new HeldCertificate.Builder().build())
                .build()
                .sslSocketFactory());
      }
      server.start(InetAddress.getLoopbackAddress(), 0);
      String large = "x".repeat(1 << 20);
      server.enqueue(new MockResponse.Builder().body(large).build());
      server.enqueue(new MockResponse.Builder().code(500).chunkedBody(large, 1000).build());
      server.enqueue(
          new MockResponse.Builder()
              .body("cut short")
              .onResponseBody(SocketEffect.ShutdownConnection.INSTANCE)
              .build());
      server.enqueue(
          new MockResponse.Builder().onResponseStart(SocketEffect.Stall.INSTANCE).build());
      server.enqueue(new MockResponse.Builder().body("ok").build());

      Process client =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Client.class.getName(),
                  scheme + "://127.0.0.1:" + server.getPort())
              .redirectErrorStream(true)
              .start();

      assertThat(new String(client.getInputStream().readAllBytes(), UTF_8))
          .endsWith("200 UNAVAILABLE BAD_REPLY UNAVAILABLE 200 left: []");
    }
  }

  static final class Client {
    public static void main(String[] arguments) {
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      Connection connection =
          Connection.to(arguments[0])
              .withTls(new Connection.Tls(false, null, null, null))
              .withTimeout(Duration.ofSeconds(4));
      try (Endpoint endpoint = new Endpoint(connection)) {
        Request request =
            new Request.Builder()
                .url(endpoint.urls().root("/x"))
                .post(RequestBody.create(new byte[100]))
                .build();
        for (int i = 0; i < 5; i++) {
          try {
            System.out.print(endpoint.call(request, Reply::requireSuccess) + " ");
          } catch (TallywatchException e) {
            System.out.print(e.kind() + " ");
          }
        }
      }
      Set<Thread> left = new HashSet<>(Thread.getAllStackTraces().keySet());
      left.removeAll(before);
      System.out.print("left: " + left);
    }
  }
}
