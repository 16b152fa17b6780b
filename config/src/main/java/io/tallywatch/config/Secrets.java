package io.tallywatch.config;

import java.util.Set;

/** Knows where a config's secrets can be. */
final class Secrets {
  static final String REDACTED = "<redacted>";

  private static final Set<String> KEYS = Set.of("password", "bearer_token", "access_token");
  private static final Set<String> URL_KEYS = Set.of("datasource_url", "url", "endpoint_url");

  private Secrets() {}

  static boolean isSecret(String key) {
    return KEYS.contains(key);
  }

  static boolean isUrl(String key) {
    return URL_KEYS.contains(key);
  }

  /** With no space after its colon, a value becomes part of the key. */
  static String key(String key) {
    return key.replaceFirst(
        "(?s)^(password|\\w{0,9}token|\\w{0,11}url)([:= ]).+", "$1$2" + REDACTED);
  }

  /** The URL without user, password or query. Goes by text, since the URL may be malformed. */
  static String url(String url) {
    int query = url.indexOf('?');
    if (query >= 0 && query < url.lastIndexOf('@')) {
      return REDACTED;
    }
    return url.replaceFirst("(?s)^(\\w+://)?.*@", "$1").replaceFirst("(?s)[?#].*", "");
  }
}
