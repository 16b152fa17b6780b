package io.tallywatch.reader.keystone;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Where Keystone is, and the account to log in with.
 *
 * <pre>{@code
 * new KeystoneSettings(
 *     Connection.to("https://keystone.example.com/v3"),
 *     new KeystoneSettings.ApplicationCredential(id, secret));
 * }</pre>
 *
 * @param connection its URL is {@code auth_url}, with or without {@code /v3}
 */
@Internal
public record KeystoneSettings(Connection connection, Credentials credentials) {
  /** A way to log in. */
  public sealed interface Credentials {}

  /**
   * A user's password, and what the token is for. An id wins over a name. A name with no domain is
   * looked up in the domain {@code default}.
   *
   * @param systemScope {@code all}, in place of a project
   */
  public record Password(
      @Nullable String username,
      @Nullable String userId,
      String password,
      @Nullable String userDomainName,
      @Nullable String userDomainId,
      @Nullable String projectName,
      @Nullable String projectId,
      @Nullable String projectDomainName,
      @Nullable String projectDomainId,
      @Nullable String systemScope)
      implements Credentials {
    public Password {
      if (username == null && userId == null) {
        throw new TallywatchException(ErrorKind.BAD_CONFIG, "password needs username or user_id");
      }
      if (systemScope != null && !systemScope.equals("all")) {
        throw new TallywatchException(
            ErrorKind.BAD_CONFIG, "system_scope must be all, got '%s'".formatted(systemScope));
      }
      if (systemScope != null && (projectName != null || projectId != null)) {
        throw new TallywatchException(
            ErrorKind.BAD_CONFIG,
            "a token has one scope: remove system_scope, or project_name and project_id");
      }
    }

    @Override
    public String toString() {
      return "user " + (userId == null ? username : userId);
    }
  }

  /** An application credential, which carries its own project and roles. */
  public record ApplicationCredential(String id, String secret) implements Credentials {
    @Override
    public String toString() {
      return "application credential " + id;
    }
  }
}
