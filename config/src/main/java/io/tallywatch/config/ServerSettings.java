package io.tallywatch.config;

import io.tallywatch.core.internal.Internal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where and how the service listens.
 *
 * @param given whether the config has a {@code server} section
 * @param pathPrefix empty, or a path with a leading slash and no trailing one
 * @param pull the address of {@code monitoring.pull}, if that is given; it may equal {@code
 *     address}
 */
@Internal
public record ServerSettings(
    boolean given,
    Address address,
    String pathPrefix,
    @Nullable AccessToken accessToken,
    @Nullable Address pull) {

  /** An address to listen on; port 0 takes any free one. */
  public record Address(String host, int port) {}

  /** What a request must present. */
  public sealed interface AccessToken {}

  /** The token itself. */
  public record Token(String value) implements AccessToken {
    @Override
    public String toString() {
      return "access token";
    }
  }

  /** A file that holds the token. Loading the config does not open it. */
  public record TokenFile(Path file) implements AccessToken {}
}
