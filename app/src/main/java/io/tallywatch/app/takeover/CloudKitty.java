package io.tallywatch.app.takeover;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallywatch.config.AccessSettings;
import io.tallywatch.config.Instants;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Endpoint;
import io.tallywatch.core.internal.Reply;
import io.tallywatch.rating.Period;
import io.tallywatch.rating.internal.store.Scope;
import io.tallywatch.reader.internal.KeystoneClient;
import io.tallywatch.reader.keystone.KeystoneSettings;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** A client that only ever sends {@code GET}. */
public final class CloudKitty implements AutoCloseable {
  private static final int RETRIES = 2;
  private static final int ROWS = 1_000;
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxDocumentLength(64L << 20).build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private final Endpoint endpoint;
  private final RatingSettings settings;
  private final @Nullable String token;
  private final @Nullable KeystoneClient keystone;

  /** With no token, it logs in to Keystone as the config's API does, if that has an account. */
  public CloudKitty(Connection connection, @Nullable String token, RatingSettings settings) {
    this.settings = settings;
    this.token = token;
    endpoint = new Endpoint(connection);
    KeystoneSettings account = settings.access().keystone();
    boolean logsIn =
        token == null && settings.access().strategy() == AccessSettings.Strategy.KEYSTONE;
    keystone = logsIn && account != null ? new KeystoneClient(account) : null;
  }

  RatingSettings settings() {
    return settings;
  }

  /** The array under the path's last word. */
  List<JsonNode> list(String path, Map<String, ?> query) {
    JsonNode reply = find(path, query).orElseThrow(() -> odd(path, "it found nothing"));
    return array(reply, path.substring(path.lastIndexOf('/') + 1));
  }

  /** By id. One that CloudKitty lists under several fetchers counts where it has come furthest. */
  public Map<String, Scope> scopes() {
    Map<String, Scope> scopes = new TreeMap<>();
    for (int offset = 0; ; offset += ROWS) {
      List<JsonNode> page =
          find("/v2/scope", Map.of("offset", offset, "limit", ROWS))
              .map(reply -> array(reply, "results"))
              .orElse(List.of());
      for (JsonNode row : page) {
        Scope scope = scope(row);
        scopes.merge(
            scope.id(), scope, (one, other) -> reach(other).isAfter(reach(one)) ? other : one);
      }
      if (page.size() < ROWS) {
        return scopes;
      }
    }
  }

  /** Where CloudKitty goes on. */
  static Instant reach(Scope scope) {
    return requireNonNullElse(scope.next(), Instant.EPOCH);
  }

  private Scope scope(JsonNode row) {
    Instant last =
        time(row, row.has("last_processed_timestamp") ? "last_processed_timestamp" : "state");
    return new Scope(
        text(row, "scope_id"),
        row.path("scope_key").asText(settings.scopeKey()),
        row.path("fetcher").asText(""),
        row.path("collector").asText(""),
        row.path("active").asBoolean(true),
        requireNonNullElse(time(row, "scope_activation_toggle_date"), Instant.EPOCH),
        last,
        last == null ? null : last.plus(settings.period()));
  }

  /** Each scope's total price in the range. */
  Map<String, BigDecimal> totals(Period range) {
    Map<String, BigDecimal> totals = new HashMap<>();
    for (int offset = 0; ; offset += ROWS) {
      JsonNode reply =
          find(
                  "/v2/summary",
                  Map.of(
                      "begin",
                      range.begin(),
                      "end",
                      range.end(),
                      "groupby",
                      settings.scopeKey(),
                      "offset",
                      offset,
                      "limit",
                      ROWS))
              .orElseThrow(() -> odd("/v2/summary", "it found nothing"));
      List<String> columns = array(reply, "columns").stream().map(JsonNode::asText).toList();
      List<JsonNode> rows = array(reply, "results");
      for (JsonNode row : rows) {
        totals.put(
            row.path(columns.indexOf(settings.scopeKey())).asText(""),
            row.path(columns.indexOf("rate")).decimalValue());
      }
      if (rows.size() < ROWS) {
        return totals;
      }
    }
  }

  /** Empty only if CloudKitty itself says that nothing matches; any other 404 is a failure. */
  Optional<JsonNode> find(String path, Map<String, ?> query) {
    HttpUrl.Builder url = endpoint.urls().root(path).newBuilder();
    query.forEach((name, value) -> url.addQueryParameter(name, String.valueOf(value)));
    return endpoint.retry(
        RETRIES,
        () -> {
          Request.Builder request =
              new Request.Builder().url(url.build()).header("Accept", "application/json");
          Optional.ofNullable(keystone == null ? token : keystone.token())
              .ifPresent(secret -> request.header("X-Auth-Token", secret));
          return endpoint.call(request.build(), reply -> read(reply, path));
        });
  }

  private static Optional<JsonNode> read(Reply reply, String path) throws IOException {
    if (reply.status() == 401 || reply.status() == 403) {
      throw new TallywatchException(
          ErrorKind.UNAUTHORIZED,
          "%s answered %d; give an administrator's token in --token-file or OS_TOKEN"
              .formatted(reply.url(), reply.status()));
    }
    if (reply.status() == 404) {
      if (reply.text().contains("No resource found")) {
        return Optional.empty();
      }
      throw new TallywatchException(
          ErrorKind.WRONG_ENDPOINT,
          reply.url()
              + (path.startsWith("/v2")
                  ? " answered 404: CloudKitty serves scopes and dataframes only with [storage] version = 2"
                  : " answered 404; --url must be the root of CloudKitty's API, with no /v1"));
    }
    reply.requireSuccess();
    try {
      return Optional.of(JSON.readTree(reply.body()));
    } catch (JsonProcessingException e) {
      throw odd(reply.url(), "it is not JSON of at most 64 MiB");
    }
  }

  static List<JsonNode> array(JsonNode parent, String name) {
    if (!parent.path(name).isArray()) {
      throw odd("a request", "it has no list '%s'".formatted(name));
    }
    return parent.path(name).valueStream().toList();
  }

  static @Nullable String optional(JsonNode parent, String name) {
    return parent.hasNonNull(name) && !parent.path(name).asText().isEmpty()
        ? parent.path(name).asText()
        : null;
  }

  static String text(JsonNode parent, String name) {
    String text = optional(parent, name);
    if (text == null) {
      throw odd("a request", "it lacks '%s'".formatted(name));
    }
    return text;
  }

  static BigDecimal decimal(JsonNode parent, String name) {
    try {
      return new BigDecimal(text(parent, name));
    } catch (NumberFormatException e) {
      throw odd("a request", "its '%s' is not a number".formatted(name));
    }
  }

  /** A time with no zone is the server's wall time. */
  @Nullable Instant time(JsonNode parent, String name) {
    String text = optional(parent, name);
    try {
      return text == null ? null : Instants.parse(text, settings.zone());
    } catch (IllegalArgumentException e) {
      throw odd("a request", "its '%s' is not a time".formatted(name));
    }
  }

  static TallywatchException odd(String request, String problem) {
    return new TallywatchException(
        ErrorKind.WRONG_ENDPOINT,
        "the answer to %s is not CloudKitty's: %s; check --url".formatted(request, problem));
  }

  @Override
  public void close() {
    endpoint.close();
    if (keystone != null) {
      keystone.close();
    }
  }
}
