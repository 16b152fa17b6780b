package io.tallywatch.models.prophet;

import io.tallywatch.models.Parameters;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Fits on one point per {@code window} milliseconds. */
record Compression(long window, Method method, boolean adjustBoundaries) {
  enum Method {
    MEAN,
    MEDIAN
  }

  static @Nullable Compression read(Parameters section) {
    if (section.keys().isEmpty()) {
      return null;
    }
    long window = section.duration("window", Duration.ZERO).toMillis();
    section.require("window", window > 0, "must be a duration above 0, such as 30m");
    return new Compression(
        window, section.choice("agg_method", Method.MEAN), section.flag("adjust_boundaries", true));
  }
}
