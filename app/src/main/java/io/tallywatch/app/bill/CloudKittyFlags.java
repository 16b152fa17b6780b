package io.tallywatch.app.bill;

import io.tallywatch.app.detect.ServerLogin;
import io.tallywatch.app.takeover.CloudKitty;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Secrets;
import io.tallywatch.core.Connection;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a running CloudKitty. */
final class CloudKittyFlags {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The root of CloudKitty's API, such as http://localhost:8889.")
  @Nullable String url;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description =
          "An administrator's Keystone token. Default: OS_TOKEN, or else a login as [keystone_authtoken].")
  @Nullable Path tokenFile;

  @Option(
      names = "--verify-tls",
      paramLabel = "true|false|FILE",
      description = "Whether to check the server's certificate, or the PEM authorities to trust.")
  String verifyTls = "true";

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "The longest wait for CloudKitty. Default: 5m.")
  Duration timeout = Duration.ofMinutes(5);

  CloudKitty open(RatingSettings settings, Console console) {
    if (url == null) {
      throw Failures.usage(
          "give --url, the root of CloudKitty's API, such as http://localhost:8889");
    }
    String token =
        tokenFile != null
            ? Secrets.read("--token-file", tokenFile)
            : console.variable("OS_TOKEN").strip();
    if (!token.matches("\\p{Graph}*")) {
      throw Failures.usage(
          "the token must be one word, as 'openstack token issue -f value -c id' prints it");
    }
    Connection connection =
        Connection.to(url.replaceFirst("/v[12]/?$", ""))
            .withTls(ServerLogin.tls(verifyTls, null, null))
            .withTimeout(timeout);
    return new CloudKitty(connection, token.isEmpty() ? null : token, settings);
  }
}
