package io.tallywatch.config;

import java.util.List;
import java.util.Set;

/** Knows where a config's secrets can be. */
final class Secrets {
  static final String REDACTED = "<redacted>";

  private static final Set<String> KEYS = Set.of("password", "bearer_token", "access_token");
  private static final Set<String> URL_KEYS =
      Set.of(
          "datasource_url",
          "url",
          "endpoint_url",
          "endpoint",
          "traces_endpoint",
          "metrics_endpoint",
          "logs_endpoint");

  private Secrets() {}

  static boolean isSecret(String key) {
    return KEYS.contains(key);
  }

  /** Whether the value at a path of the YAML is left out altogether. */
  static boolean isSecret(List<String> path) {
    return path.equals(List.of("rating", "database"))
        || (path.indexOf("monitoring") == 0 && path.contains("headers"))
        || KEYS.contains(last(path));
  }

  static boolean isUrl(List<String> path) {
    return path.equals(List.of("rating", "datasource"))
        || path.equals(List.of("server", "datasources"))
        || URL_KEYS.contains(last(path));
  }

  static boolean isSecretOption(String name) {
    return name.matches(".*(password|secret)|connection");
  }

  /** What may be shown of an INI option's value. */
  static String option(String name, String value) {
    return isSecretOption(name) ? REDACTED : name.matches(".*_ur[il]") ? url(value) : value;
  }

  private static String last(List<String> path) {
    return path.isEmpty() ? "" : path.get(path.size() - 1);
  }

  /** With no space after its colon, a value becomes part of the key. */
  static String key(String key) {
    return key.replaceFirst(
        "(?s)^(password|\\w{0,9}token|\\w{0,11}url|\\w{0,8}endpoint|headers|data(?:base|source)(?=.[\\w+]+://))([:= ]).+",
        "$1$2" + REDACTED);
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
