package io.tallywatch.app.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The alert rules and dashboard of {@code deploy}, which the JAR holds too. */
public final class Shipped {
  private Shipped() {}

  /** {@code name} is such as {@code alerts/costs.yaml}. */
  public static String read(String name) {
    try (InputStream in =
        requireNonNull(
            Shipped.class.getResourceAsStream("/io/tallywatch/app/deploy/" + name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
