package io.tallywatch.app.init;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The queries for HTTP servers, whose metrics each library names in its own way. */
final class HttpRecipes {
  private static final int MOST_FAMILIES = 5;
  private static final Pattern OTHERS =
      Pattern.compile(
          "(prometheus|promhttp|alertmanager|vm[a-z]*|tallywatch)_.*|.*(client|upstream|:).*");
  private static final String NAME = "[a-zA-Z_]\\w*";
  private static final String SERVERS =
      "(.*http.*|(istio|apiserver|traefik_service|nginx_ingress_controller)_.*)";
  private static final List<String> STATUS_LABELS =
      List.of(
          "code",
          "status",
          "status_code",
          "response_code",
          "http_response_status_code",
          "http_status_code");
  private static final String SERVICE = "job, namespace, service";

  private HttpRecipes() {}

  /** {@code labelsOf} gives the label names of one of a metric's series; none if it has ended. */
  static List<Recipe> of(
      Set<String> metrics, Function<String, Set<String>> labelsOf, Consumer<String> notes) {
    List<String> served =
        metrics.stream()
            .filter(
                name ->
                    name.matches(NAME) && name.matches(SERVERS) && !OTHERS.matcher(name).matches())
            .sorted()
            .toList();
    List<String> counters =
        live(served, ".*_requests?_total|nginx_ingress_controller_requests", labelsOf, notes);
    List<String> histograms =
        live(
            served,
            ".*(request_duration|requests|server_duration|request_latency)_(milli)?seconds_bucket",
            labelsOf,
            notes);
    List<Recipe> recipes = new ArrayList<>();
    counters.forEach(
        counter ->
            addTraffic(
                counter.replaceFirst("_requests?(_total)?$", ""), counter, labelsOf, recipes));
    for (String bucket : histograms) {
      String stem =
          bucket.replaceFirst(
              "_(request_duration|requests|duration|request_latency)_(milli)?seconds_bucket$", "");
      String count = bucket.replaceFirst("_bucket$", "_count");
      addTraffic(stem, count, labelsOf, recipes);
      // The quantile of a handful of requests is noise.
      String expr =
          "histogram_quantile(0.95, sum by (%s, le) (rate(%s[WINDOW])))%s and %s > 0.2"
              .formatted(
                  SERVICE, bucket, bucket.contains("_milliseconds_") ? " / 1000" : "", rate(count));
      add(
          Recipe.above(
              stem + "_latency",
              "Seconds within which 95% of a service's requests end",
              bucket,
              expr,
              "0.1"),
          recipes);
    }
    return recipes;
  }

  private static List<String> live(
      List<String> served,
      String pattern,
      Function<String, Set<String>> labelsOf,
      Consumer<String> notes) {
    List<String> all =
        served.stream()
            .filter(name -> name.matches(pattern) && !labelsOf.apply(name).isEmpty())
            .toList();
    if (all.size() <= MOST_FAMILIES) {
      return all;
    }
    notes.accept(
        "left out, to keep the config short: "
            + String.join(", ", all.subList(MOST_FAMILIES, all.size())));
    return all.subList(0, MOST_FAMILIES);
  }

  private static void addTraffic(
      String stem, String counter, Function<String, Set<String>> labelsOf, List<Recipe> recipes) {
    add(
        Recipe.both(
            stem + "_requests", "Requests a second to a service", counter, rate(counter), "1"),
        recipes);
    STATUS_LABELS.stream()
        .filter(labelsOf.apply(counter)::contains)
        .findFirst()
        // A service that has never failed has no series of errors, and must still count as 0.
        .map(
            label ->
                "(%s or 0 * %2$s) / (%2$s > 0.2)"
                    .formatted(rate("%s{%s=~\"5..\"}".formatted(counter, label)), rate(counter)))
        .ifPresent(
            expr ->
                add(
                    Recipe.above(
                        stem + "_errors",
                        "The share of a service's requests that fail",
                        counter,
                        expr,
                        "0.02"),
                    recipes));
  }

  private static void add(Recipe recipe, List<Recipe> recipes) {
    if (recipes.stream().noneMatch(other -> other.alias().equals(recipe.alias()))) {
      recipes.add(recipe);
    }
  }

  private static String rate(String selector) {
    return "sum by (%s) (rate(%s[WINDOW]))".formatted(SERVICE, selector);
  }
}
