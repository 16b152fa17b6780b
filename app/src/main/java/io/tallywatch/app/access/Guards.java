package io.tallywatch.app.access;

import io.tallywatch.app.http.ScoreGuard;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.app.wire.Guard;
import io.tallywatch.config.AccessSettings;
import io.tallywatch.reader.internal.KeystoneClient;
import io.tallywatch.reader.keystone.KeystoneSettings;
import java.net.InetAddress;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the guard that a config asks for. */
public final class Guards {
  static final String TOKEN_HEADER = "X-Auth-Token";

  private static final String NO_ACCOUNT =
      "auth_strategy is keystone, but no token can be checked: set auth_type, auth_url and an"
          + " account in [keystone_authtoken]";

  /** A guard that may hold connections. */
  public interface Open extends Guard, AutoCloseable {
    @Override
    default void close() {}
  }

  private Guards() {}

  /**
   * Returns the warnings about the policy, and opens nothing.
   *
   * @throws io.tallywatch.core.TallywatchException if the policy cannot be used
   */
  public static List<String> check(AccessSettings settings) {
    if (settings.strategy() != AccessSettings.Strategy.KEYSTONE) {
      return settings.policy().isEmpty()
          ? List.of()
          : List.of("[oslo_policy] policy_file has no effect unless auth_strategy is keystone");
    }
    return new Policy(settings.policy()).warnings();
  }

  /**
   * Opens no socket, and leaves the warnings to {@link #check}.
   *
   * @param accessToken gives {@code server.access_token} as it is now, if it is set
   */
  public static Open of(
      AccessSettings settings, Supplier<@Nullable String> accessToken, Clock clock) {
    return switch (settings.strategy()) {
      case NOAUTH -> (peer, header) -> new Administrator();
      case TOKEN -> (peer, header) -> withAccessToken(accessToken.get(), peer, header);
      case KEYSTONE -> withKeystone(settings, clock);
    };
  }

  private static Caller withAccessToken(
      @Nullable String token, InetAddress peer, Function<String, @Nullable String> header) {
    Optional<ScoreGuard.Refusal> refusal = ScoreGuard.check(token, peer, header);
    // OpenStack's clients know no other header.
    String sent = header.apply(TOKEN_HEADER);
    if (refusal.isEmpty() || (token != null && sent != null && ScoreGuard.isSame(sent, token))) {
      return new Administrator();
    }
    throw new ApiException(
        refusal.get().status(), refusal.get().message(), Map.of("WWW-Authenticate", "Bearer"));
  }

  private static Open withKeystone(AccessSettings settings, Clock clock) {
    Policy policy = new Policy(settings.policy());
    KeystoneSettings keystone = settings.keystone();
    if (keystone == null) {
      return (peer, header) -> {
        throw new ApiException(503, NO_ACCOUNT);
      };
    }
    return new KeystoneGuard(
        new KeystoneClient(keystone),
        policy,
        Objects.requireNonNullElse(settings.publicUri(), keystone.connection().toString()),
        settings.tokenCacheTime(),
        clock);
  }

  private static final class Administrator implements Caller {
    @Override
    public String userId() {
      return "admin";
    }

    @Override
    public @Nullable String projectId() {
      return null;
    }

    @Override
    public boolean isAdmin() {
      return true;
    }

    @Override
    public void require(String policyRule, @Nullable String targetProject) {
      Policy.requireKnown(policyRule);
    }
  }
}
