package io.tallywatch.app.detect;

import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Secrets;
import io.tallywatch.core.Connection;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a VictoriaMetrics or Prometheus, and as whom. */
public final class ServerLogin {
  private static final String PASSWORD = "TALLYWATCH_PASSWORD";
  private static final String TOKEN = "TALLYWATCH_BEARER_TOKEN";

  @Option(
      names = {"--tenant-id", "--tenant"},
      paramLabel = "ID",
      description = "A VictoriaMetrics cluster's ACCOUNT, ACCOUNT:PROJECT or multitenant.")
  @Nullable String tenant;

  @Option(names = "--user", paramLabel = "NAME", description = "The user, for basic auth.")
  @Nullable String user;

  @Option(
      names = "--password",
      paramLabel = "TEXT",
      description = "Its password. Other users can see flags: prefer a file or " + PASSWORD + ".")
  @Nullable String password;

  @Option(names = "--password-file", paramLabel = "FILE", description = "The same, from a file.")
  @Nullable Path passwordFile;

  @Option(
      names = "--bearer-token",
      paramLabel = "TEXT",
      description = "A bearer token; prefer a file or " + TOKEN + ".")
  @Nullable String token;

  @Option(
      names = "--bearer-token-file",
      paramLabel = "FILE",
      description = "The same, from a file.")
  @Nullable Path tokenFile;

  @Option(
      names = "--verify-tls",
      paramLabel = "true|false|FILE",
      description = "Whether to check the server's certificate, or the PEM authorities to trust.")
  String verifyTls = "true";

  @Option(
      names = "--tls-cert-file",
      paramLabel = "FILE",
      description = "The client's PEM certificate, for mutual TLS.")
  @Nullable Path certFile;

  @Option(names = "--tls-key-file", paramLabel = "FILE", description = "Its PEM private key.")
  @Nullable Path keyFile;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "The longest wait for the server. Default: 30s.")
  @Nullable Duration timeout;

  public Connection connection(String url, Console console) {
    Connection connection =
        Connection.to(url)
            .withTenant(tenant)
            .withAuth(auth(console))
            .withTls(tls(verifyTls, certFile, keyFile));
    return timeout == null ? connection : connection.withTimeout(timeout);
  }

  /** {@code verify} is the value of {@code --verify-tls}. */
  public static Connection.Tls tls(String verify, @Nullable Path certFile, @Nullable Path keyFile) {
    boolean skip = verify.matches("(?i)false|0");
    Path authorities = skip || verify.matches("(?i)true|1") ? null : Path.of(verify);
    return new Connection.Tls(!skip, authorities, certFile, keyFile);
  }

  private Connection.@Nullable Auth auth(Console console) {
    if ((user != null ? 1 : 0) + (token != null ? 1 : 0) + (tokenFile != null ? 1 : 0) > 1) {
      throw Failures.usage("give only one of --user, --bearer-token and --bearer-token-file");
    }
    if (password != null && passwordFile != null) {
      throw Failures.usage("give only one of --password and --password-file");
    }
    if (user != null) {
      String secret =
          passwordFile != null ? Secrets.read("--password-file", passwordFile) : password;
      return new Connection.Basic(user, secret != null ? secret : console.variable(PASSWORD));
    }
    if (password != null || passwordFile != null) {
      throw Failures.usage("a password needs --user");
    }
    if (tokenFile != null) {
      return new Connection.BearerFile(tokenFile);
    }
    String secret = token != null ? token : console.variable(TOKEN);
    return secret.isEmpty() ? null : new Connection.Bearer(secret);
  }
}
