package io.tallywatch.app.wire;

import java.net.InetAddress;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds out who sent a request. */
public interface Guard {
  /**
   * Returns the caller.
   *
   * @param header gives the request's header of that name, if any
   * @throws ApiException if the request may not pass
   */
  Caller authenticate(InetAddress peer, Function<String, @Nullable String> header);
}
