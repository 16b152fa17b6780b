package io.tallywatch.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The release that this is. */
public final class Version {
  private Version() {}

  public static String text() {
    return read("version.txt");
  }

  /** The commit that it was built from, as {@code git describe} names it. */
  static String build() {
    return read("build.txt");
  }

  private static String read(String resource) {
    try (InputStream in = Version.class.getResourceAsStream(resource)) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
