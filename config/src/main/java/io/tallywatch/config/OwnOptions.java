package io.tallywatch.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads {@code [tallywatch]}, the section of cloudkitty.conf that CloudKitty does not have. */
final class OwnOptions {
  private static final String ROLE = "role";
  private static final String CHAINS = "tls_cert_files";
  private static final String KEYS = "tls_key_files";
  private static final String TIMEOUT = "api_timeout";
  private static final String RETENTION = "retention_days";
  private static final String UNDATED = "undated_mappings";
  private static final String FRESH = "start_fresh";

  private OwnOptions() {}

  static void read(IniOptions conf, RatingDraft job) {
    conf.take("tallywatch", ROLE, CHAINS, KEYS, TIMEOUT, RETENTION, UNDATED, FRESH)
        .run(
            in -> {
              job.role = in.isSet(ROLE) ? in.keys().choice(ROLE, Role.ALL) : Role.ALL;
              job.undatedMappings = in.flag(UNDATED, false);
              job.startsFresh = in.flag(FRESH, false);
              int days = in.integer(RETENTION, 0, 0);
              job.retention = days == 0 ? null : Duration.ofDays(days);
              job.api =
                  new ApiSettings(
                      certificates(in),
                      in.isSet(TIMEOUT)
                          ? CloudKittyConf.seconds(in, TIMEOUT, Duration.ZERO)
                          : null);
            });
  }

  private static List<ApiSettings.Certificate> certificates(Section in) {
    List<Path> chains = paths(in, CHAINS);
    List<Path> keys = in.isSet(KEYS) ? paths(in, KEYS) : chains;
    if (keys.size() != chains.size()) {
      throw in.error(
          KEYS,
          "lists %d, and %s lists %d; give each certificate its key, in the same order"
              .formatted(keys.size(), CHAINS, chains.size()));
    }
    return IntStream.range(0, chains.size())
        .mapToObj(i -> new ApiSettings.Certificate(chains.get(i), keys.get(i)))
        .toList();
  }

  private static List<Path> paths(Section in, String key) {
    return in.value(
            key,
            text ->
                Stream.of(text.split(",", -1))
                    .filter(name -> !name.isBlank())
                    .map(name -> Section.toPath(name.strip()))
                    .toList())
        .orElse(List.of());
  }
}
