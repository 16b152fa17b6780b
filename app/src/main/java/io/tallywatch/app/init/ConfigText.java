package io.tallywatch.app.init;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tallywatch.core.Connection;
import io.tallywatch.models.internal.Scalars;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Spells {@code tallywatch.yaml}. */
final class ConfigText {
  private ConfigText() {}

  /**
   * @param reader whose credentials are in files
   * @param writer null for one that is scraped
   */
  static String of(
      List<Survey.Found> queries,
      Connection reader,
      String writerClass,
      @Nullable Connection writer) {
    StringBuilder text =
        new StringBuilder("reader:\n" + connection(reader) + "  sampling_period: 1m\n");
    text.append(
        "  queries:\n    # A value is odd only if it is off by both least deviations: in its unit, and in percent.\n");
    for (Survey.Found found : queries) {
      Recipe recipe = found.recipe();
      text.append(
          """
              %s:  # %s
                expr: '%s'
                detection_direction: %s
                min_dev_from_expected: %s
                min_rel_dev_from_expected: 15
          """
              .formatted(
                  recipe.alias(), recipe.about(), recipe.expr(), recipe.side(), recipe.least()));
    }
    text.append(
        """

        schedulers:
          live:
            infer_every: 1m
            fit_window: 14d   # Two weeks show the model its first weekends.
            fit_every: 1000d  # It fits once, and learns as it scores.

        models:
          adaptive:
            class: adaptive
            provide_series: [anomaly_score, y, yhat, yhat_lower, yhat_upper]

        settings:
          retention: {ttl: 7d}  # Forgets a series that has been gone for so long.

        writer:
        """);
    text.append("  class: ").append(writerClass);
    return text.append(
            writer == null
                ? "  # Served at /scores; prometheus-scrape.yaml fetches them.\n"
                : "\n" + connection(writer))
        .toString();
  }

  private static String connection(Connection connection) {
    Map<String, @Nullable Object> keys = new LinkedHashMap<>();
    keys.put(
        "datasource_url",
        HttpUrl.get(connection.url().toString()).newBuilder().username("").password(""));
    keys.put("tenant_id", connection.tenant());
    if (connection.auth() instanceof Connection.BasicFile basic) {
      keys.put("user", basic.user());
      keys.put("password_file", basic.file());
    } else if (connection.auth() instanceof Connection.BearerFile bearer) {
      keys.put("bearer_token_file", bearer.file());
    }
    Connection.Tls tls = connection.tls();
    keys.put("verify_tls", tls.verify() ? tls.caFile() : "false");
    keys.put("tls_cert_file", tls.certFile());
    keys.put("tls_key_file", tls.keyFile());
    if (!connection.timeout().equals(Duration.ofSeconds(30))) {
      keys.put("timeout", Scalars.format(connection.timeout()));
    }
    StringBuilder text = new StringBuilder();
    keys.forEach(
        (key, value) -> {
          if (value != null) {
            String plain =
                (value instanceof Path path ? path.toAbsolutePath().normalize() : value).toString();
            text.append("  %s: %s\n".formatted(key, TextNode.valueOf(plain.replace("%{", "%%{"))));
          }
        });
    return text.toString();
  }
}
