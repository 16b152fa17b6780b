package io.tallywatch.app.cloudkitty;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Shared;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Six hours of three projects, and the bill that the real CloudKitty made of them. */
public final class EndToEnd implements AutoCloseable {
  public static final String BEGIN = "2026-06-01T00:00:00Z";
  public static final String END = "2026-06-01T06:00:00Z";
  public static final String RANGE = "begin=" + BEGIN + "&end=" + END;

  private final VictoriaMetrics vm;

  public EndToEnd() throws IOException {
    byte[] usage = Files.readAllBytes(file("usage.jsonl"));
    vm = VictoriaMetrics.start();
    vm.importLines(usage);
    long series =
        Files.readAllLines(file("usage.jsonl")).stream()
            .map(line -> ApiClient.parse(line).path("metric"))
            .distinct()
            .count();
    Eventually.holds(() -> assertThat(vm.export("{project_id!=\"\"}")).hasSize((int) series));
  }

  public static Path file(String name) {
    return Shared.path("data/rating/end-to-end/" + name);
  }

  public static JsonNode read(String name) throws IOException {
    return ApiClient.parse(Files.readString(file(name)));
  }

  /** Writes the cloudkitty.conf, with {@code more} at its end. */
  public Path conf(Path folder, String more) throws IOException {
    String conf =
        Files.readString(file("cloudkitty.conf"))
            .replace("http://127.0.0.1:8428", vm.url())
            .replace("= metrics.yml", "= " + file("metrics.yml"));
    return Files.writeString(folder.resolve("cloudkitty.conf"), conf + "\n" + more);
  }

  public static void createRules(ApiClient client) throws IOException {
    createRules(client, UnaryOperator.identity());
  }

  /** As release 17 takes them. */
  public static void createUndatedRules(ApiClient client) throws IOException {
    createRules(
        client,
        text ->
            text.replace("?force=true", "")
                .replaceAll(",\"start\":\"[^\"]*\"", "")
                .replace("/v2/", "/v1/")
                .replace("{\"enabled\"", "{\"module_id\":\"hashmap\",\"enabled\"")
                .replace("\"status\":204", "\"status\":302"));
  }

  private static void createRules(ApiClient client, UnaryOperator<String> edit) throws IOException {
    Map<String, String> saved = new HashMap<>();
    UnaryOperator<String> fill =
        text ->
            Pattern.compile("\\$\\{(\\w+)}")
                .matcher(text)
                .replaceAll(name -> saved.getOrDefault(name.group(1), ""));
    for (JsonNode step : ApiClient.parse(edit.apply(read("steps.json").toString())).path("steps")) {
      JsonNode reply =
          client
              .send(
                  step.path("method").asText(),
                  step.path("path").asText(),
                  fill.apply(step.path("body").toString()))
              .is(step.path("status").asInt());
      saved.put(
          step.at("/save/name").asText(), reply.path(step.at("/save/member").asText()).asText());
    }
  }

  /** Compares every total, and each scope's, type's and period's points, with no tolerance. */
  public static void assertBill(ApiClient client) throws IOException {
    JsonNode expected = read("expected.json");
    assertThat(client.get("/v1/report/total?" + RANGE).is(200).asText())
        .isEqualTo(plain(expected.at("/total/price")));
    assertThat(sums(client, "project_id", "project_id", "rate"))
        .containsExactlyInAnyOrderElementsOf(rows(expected.path("by_scope"), "scope", "price"));
    assertThat(sums(client, "project_id,type", "project_id", "type", "qty", "rate"))
        .containsExactlyInAnyOrderElementsOf(
            rows(expected.path("by_scope_and_type"), "scope", "type", "qty", "price"));
    JsonNode periods = expected.path("by_scope_type_and_period");
    assertThat(sums(client, "project_id,type,time", "project_id", "type", "begin", "qty", "rate"))
        .filteredOn(row -> !row.contains("null"))
        .containsExactlyInAnyOrderElementsOf(
            rows(periods, "scope", "type", "begin", "qty", "price"));

    List<List<String>> counts = new ArrayList<>();
    for (JsonNode frame :
        client.get("/v1/storage/dataframes?" + RANGE).is(200).path("dataframes")) {
      counts.add(
          List.of(
              frame.path("tenant_id").asText(),
              frame.at("/resources/0/service").asText(),
              frame.path("begin").asText() + "+00:00",
              Integer.toString(frame.path("resources").size())));
    }
    assertThat(counts)
        .containsExactlyInAnyOrderElementsOf(rows(periods, "scope", "type", "begin", "points"));
  }

  private static List<List<String>> sums(ApiClient client, String groupby, String... members) {
    String path = "/v2/summary?response_format=object&limit=1000&" + RANGE + "&groupby=" + groupby;
    return rows(client.get(path).is(200).path("results"), members);
  }

  private static List<List<String>> rows(JsonNode rows, String... members) {
    return rows.valueStream()
        .map(row -> List.of(members).stream().map(member -> plain(row.path(member))).toList())
        .toList();
  }

  private static String plain(JsonNode value) {
    return value.isNumber() || value.asText().matches("[0-9.]+(E-?[0-9]+)?")
        ? new BigDecimal(value.asText()).stripTrailingZeros().toPlainString()
        : value.asText();
  }

  @Override
  public void close() {
    vm.close();
  }
}
