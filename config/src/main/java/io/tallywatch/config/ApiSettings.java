package io.tallywatch.config;

import io.tallywatch.core.internal.Internal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the rating API is served.
 *
 * @param certificates none for plain HTTP; the first is for clients that ask for no other's name
 * @param timeout how long a request may wait for its reply to begin; null for no limit
 */
@Internal
public record ApiSettings(List<Certificate> certificates, @Nullable Duration timeout) {
  static final ApiSettings PLAIN = new ApiSettings(List.of(), null);

  /** Two PEM files, which may be the same one. Loading the config opens neither. */
  public record Certificate(Path chain, Path key) {}

  public ApiSettings {
    certificates = List.copyOf(certificates);
  }
}
