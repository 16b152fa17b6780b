package io.tallywatch.config;

import io.tallywatch.core.internal.Internal;
import io.tallywatch.reader.keystone.KeystoneSettings;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who may use the rating API.
 *
 * @param keystone the account that checks callers' tokens; null if the config names none
 * @param publicUri where a caller with no token is sent to get one
 * @param tokenCacheTime how long a checked token is trusted; zero checks it each time
 * @param policy the rules that {@code policy.yaml} overrides, by name
 */
@Internal
public record AccessSettings(
    Strategy strategy,
    @Nullable KeystoneSettings keystone,
    @Nullable String publicUri,
    Duration tokenCacheTime,
    Map<String, String> policy) {

  /** How a caller is recognised. */
  public enum Strategy {
    /** Everyone is an administrator. */
    NOAUTH,
    KEYSTONE,
    /** {@code server.access_token} makes an administrator; with none set, being on this host. */
    TOKEN
  }

  public AccessSettings {
    policy = Map.copyOf(policy);
  }

  /** With no Keystone account and the default policy. */
  public static AccessSettings of(Strategy strategy) {
    return new AccessSettings(strategy, null, null, Duration.ofMinutes(5), Map.of());
  }
}
