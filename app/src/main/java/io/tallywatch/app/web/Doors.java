package io.tallywatch.app.web;

import static java.util.Objects.requireNonNullElse;

import io.tallywatch.app.access.Guards;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.app.wire.Guard;
import io.tallywatch.config.AccessSettings;
import java.net.InetAddress;
import java.time.Clock;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Who may use which part of the UI's API, on one port. */
final class Doors {
  /** Names that no other web site can make lead to this host. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)(([\\w-]+\\.)*localhost|[\\d.]+|\\[[\\p{XDigit}:.]+])(:\\d+)?");

  private final Scene scene;
  private final Scene.@Nullable Rating rating;
  private final Guard byToken;

  /** {@code rating} is null unless this is the port of the rating API. */
  Doors(Scene scene, Scene.@Nullable Rating rating) {
    this.scene = scene;
    this.rating = rating;
    byToken =
        Guards.of(
            AccessSettings.of(AccessSettings.Strategy.TOKEN), scene.token(), Clock.systemUTC());
  }

  boolean uses(AccessSettings.Strategy strategy) {
    return rating != null && rating.costs().settings().access().strategy() == strategy;
  }

  /** Series have no owner, so only administrators see them. {@code noauth} opens only costs. */
  Caller toWatch(InetAddress peer, Function<String, @Nullable String> header) {
    if (rating == null || !uses(AccessSettings.Strategy.KEYSTONE)) {
      return withToken(peer, header);
    }
    Caller caller = rating.guard().authenticate(peer, header);
    if (!caller.isAdmin()) {
      throw new ApiException(403, "only an administrator may see series and jobs");
    }
    return caller;
  }

  Caller toCosts(InetAddress peer, Function<String, @Nullable String> header) {
    return rating == null || uses(AccessSettings.Strategy.TOKEN)
        ? withToken(peer, header)
        : rating.guard().authenticate(peer, header);
  }

  /** Whoever passes {@link #toWatch} passes {@link #toCosts} too. */
  boolean mayWatch(InetAddress peer, Function<String, @Nullable String> header) {
    try {
      Caller unused = toWatch(peer, header);
      return true;
    } catch (ApiException e) {
      return false;
    }
  }

  /** With no token, being on this host is enough, and so is any page in a browser here. */
  private Caller withToken(InetAddress peer, Function<String, @Nullable String> header) {
    Caller caller = byToken.authenticate(peer, header);
    boolean foreign =
        !OWN_HOST.matcher(requireNonNullElse(header.apply("Host"), "localhost")).matches()
            || ("cross-site".equals(header.apply("Sec-Fetch-Site"))
                && !"document".equals(header.apply("Sec-Fetch-Dest")));
    if (foreign && scene.token().get() == null) {
      throw new ApiException(
          403, "open this as localhost, or set server.access_token or server.access_token_file");
    }
    return caller;
  }
}
