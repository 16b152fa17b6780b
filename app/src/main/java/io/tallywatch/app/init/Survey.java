package io.tallywatch.app.init;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Endpoint;
import io.tallywatch.reader.InstantQuerySource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** Asks a server what it holds and how it takes samples. It writes nothing. */
final class Survey implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A recipe, with how many series it gives now. */
  record Found(Recipe recipe, long series) {}

  private static final int MOST_BYTES = 64 << 20;

  private final Endpoint endpoint;
  private final InstantQuerySource instant;
  private final Map<String, Set<String>> labels = new HashMap<>();

  Survey(Connection connection) {
    endpoint = new Endpoint(connection);
    instant = new InstantQuerySource(connection);
  }

  List<Found> queries(Consumer<String> notes) {
    // First, since its errors say best what is wrong with a URL or a password.
    number("vector(1)");
    Set<String> metrics =
        data(endpoint.urls().select("/api/v1/label/__name__/values", null), true)
            .valueStream()
            .map(JsonNode::asText)
            .collect(Collectors.toSet());
    List<Recipe> recipes = new ArrayList<>(Recipes.FIXED);
    recipes.addAll(
        HttpRecipes.of(metrics, metric -> labels.computeIfAbsent(metric, this::labelsOf), notes));
    List<Found> found = new ArrayList<>();
    for (Recipe recipe : recipes) {
      if (metrics.contains(recipe.metric())) {
        Recipe fitted = recipe.over(window(recipe.metric()));
        long series = (long) number("count(" + fitted.expr() + ")");
        if (series > 0) {
          found.add(new Found(fitted, series));
        } else {
          notes.accept(
              "left out %s: its query on %s gives nothing now"
                  .formatted(recipe.alias(), recipe.metric()));
        }
      }
    }
    return found;
  }

  /** The shortest that holds about four samples: a longer one makes a blip look lasting. */
  private String window(String metric) {
    double samples = number("quantile(0.5, count_over_time(%s[5m]))".formatted(metric));
    return samples >= 9 ? "2m" : samples >= 4 ? "4m" : "5m";
  }

  private Set<String> labelsOf(String metric) {
    Set<String> names = new HashSet<>();
    instant.query(
        "topk(1, %s)".formatted(metric),
        Instant.now(),
        (series, value) -> names.addAll(series.toMap().keySet()));
    return names;
  }

  private double number(String expression) {
    double[] answer = {0};
    instant.query(
        expression, Instant.now(), (series, value) -> answer[0] = Double.parseDouble(value));
    return answer[0];
  }

  /** The {@code class} of the writer that this server takes as it now runs. */
  String writer() {
    try {
      // Only MetricsQL has this function.
      number("now()");
      return "vm";
    } catch (TallywatchException e) {
      if (e.kind() != ErrorKind.BAD_QUERY) {
        throw e;
      }
    }
    JsonNode flags = data(endpoint.urls().select("/api/v1/status/flags", null), false);
    return flags.path("web.enable-remote-write-receiver").asBoolean()
            || flags.path("enable-feature").asText().contains("remote-write-receiver")
        ? "prometheus"
        : "scrape";
  }

  private JsonNode data(HttpUrl url, boolean required) {
    return endpoint.call(
        new Request.Builder().url(url).build(),
        reply -> {
          if (!required && !reply.isSuccess()) {
            return JSON.missingNode();
          }
          reply.requireSuccess();
          try {
            return JSON.readTree(reply.body().readNBytes(MOST_BYTES)).path("data");
          } catch (JsonProcessingException e) {
            throw new TallywatchException(
                ErrorKind.WRONG_ENDPOINT,
                reply.url() + " did not answer with JSON of at most 64 MiB; check --url");
          }
        });
  }

  @Override
  public void close() {
    endpoint.close();
    instant.close();
  }
}
