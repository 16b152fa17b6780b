package io.tallywatch.app.access;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.reader.internal.Identity;
import io.tallywatch.reader.internal.KeystoneClient;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets in whoever has a token that Keystone vouches for. */
final class KeystoneGuard implements Guards.Open {
  private static final System.Logger LOG = System.getLogger("tallywatch.server");
  private static final int MAX_CACHED = 10_000;

  private record Answer(Identity who, Instant asked) {}

  private final KeystoneClient keystone;
  private final Policy policy;
  private final Map<String, String> challenge;
  private final Duration cacheTime;
  private final Clock clock;

  // Good tokens only, so that a stranger cannot push them out.
  private final Map<String, Answer> cache =
      Collections.synchronizedMap(
          new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Answer> eldest) {
              return size() > MAX_CACHED;
            }
          });

  KeystoneGuard(
      KeystoneClient keystone, Policy policy, String publicUri, Duration cacheTime, Clock clock) {
    this.keystone = keystone;
    this.policy = policy;
    this.challenge = Map.of("WWW-Authenticate", "Keystone uri=\"" + publicUri + "\"");
    this.cacheTime = cacheTime;
    this.clock = clock;
  }

  @Override
  public Caller authenticate(InetAddress peer, Function<String, @Nullable String> header) {
    String token = header.apply(Guards.TOKEN_HEADER);
    if (token == null) {
      throw new ApiException(401, "send a Keystone token in X-Auth-Token", challenge);
    }
    Answer answer = cache.get(token);
    if (answer == null || !isFresh(answer)) {
      cache.remove(token);
      answer = ask(token);
      cache.put(token, answer);
    }
    return policy.caller(answer.who());
  }

  private boolean isFresh(Answer answer) {
    Instant now = clock.instant();
    Duration age = Duration.between(answer.asked(), now);
    return !age.isNegative()
        && age.compareTo(cacheTime) < 0
        && now.isBefore(answer.who().expires());
  }

  private Answer ask(String token) {
    Instant asked = clock.instant();
    try {
      return keystone
          .validate(token)
          .filter(who -> clock.instant().isBefore(who.expires()))
          .map(who -> new Answer(who, asked))
          .orElseThrow(
              () ->
                  new ApiException(
                      401, "the token is not valid, or has expired; get a new one", challenge));
    } catch (TallywatchException e) {
      // The reason names hosts and our account, and the caller may be anyone.
      LOG.log(Level.WARNING, "cannot check a token: " + e.getMessage());
      throw new ApiException(503, "Keystone cannot check the token now; see tallywatch's log");
    }
  }

  @Override
  public void close() {
    keystone.close();
  }
}
