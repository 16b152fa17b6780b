package io.tallywatch.models.quantile;

import io.tallywatch.models.Parameters;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/**
 * A cycle of civil time cut into equal buckets; none if the series has no season.
 *
 * @param origin where bucket 0 starts, in milliseconds of civil time
 */
record Season(int buckets, long bucketMillis, long origin) {
  static final String NEEDS_BOTH = "has no effect without both seasonal_interval and min_subseason";

  private static final int MAX_BUCKETS = 20_000;

  static Season read(Parameters parameters) {
    long cycle = millis(parameters, "seasonal_interval");
    long bucket = millis(parameters, "min_subseason");
    long origin = parameters.value("season_starts_from", Season::civilMillis).orElse(0L);
    if (cycle == 0 || bucket == 0) {
      for (String key : List.of("seasonal_interval", "min_subseason", "season_starts_from")) {
        parameters.warnIfSet(key, NEEDS_BOTH);
      }
      return new Season(0, 0, 0);
    }
    parameters.require(
        "min_subseason",
        cycle % bucket == 0,
        "must divide seasonal_interval (%s) evenly".formatted(parameters.raw("seasonal_interval")));
    parameters.require(
        "min_subseason",
        cycle / bucket <= MAX_BUCKETS,
        "must be longer: it cuts seasonal_interval into %d buckets, over the limit of %d"
            .formatted(cycle / bucket, MAX_BUCKETS));
    return new Season((int) (cycle / bucket), bucket, origin);
  }

  int bucketAt(long civilMillis) {
    return Math.floorMod(Math.floorDiv(civilMillis - origin, bucketMillis), buckets);
  }

  private static long millis(Parameters parameters, String key) {
    long millis = parameters.duration(key, Duration.ZERO).toMillis();
    parameters.require(key, millis > 0 || !parameters.has(key), "must be above 0");
    return millis;
  }

  private static long civilMillis(String text) {
    try {
      String full = text.contains(":") ? text.replace(' ', 'T') : text + "T00:00";
      return LocalDateTime.parse(full).toInstant(ZoneOffset.UTC).toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException(
          "must be a date or a local time, such as 2024-01-01 or 2024-01-01T06:00, got " + text, e);
    }
  }
}
