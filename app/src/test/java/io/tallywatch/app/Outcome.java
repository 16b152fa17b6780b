package io.tallywatch.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.app.console.Console;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.stream.Stream;

/** What a command left behind. */
record Outcome(int status, String out, String err) {
  /** Runs a command line in this JVM. */
  static Outcome of(Object... args) {
    return with(Map.of(), args);
  }

  static Outcome with(Map<String, String> environment, Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Cli.execute(
            Stream.of(args).map(String::valueOf).toList(),
            new Console(environment, out, err, false));
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Checks for status 0, and returns the results. */
  String succeeded() {
    assertThat(status).as(err).isZero();
    return out;
  }

  /** Checks for one message with these words, and no stack trace. */
  void failedWith(int expectedStatus, String... words) {
    assertThat(err.lines().filter(line -> !line.matches("\\S+Z (INFO|WARNING) .*|note: .*")))
        .singleElement()
        .asString()
        .startsWith("error: ")
        .contains(words)
        .doesNotContain("Exception");
    assertThat(status).as(err).isEqualTo(expectedStatus);
  }
}
