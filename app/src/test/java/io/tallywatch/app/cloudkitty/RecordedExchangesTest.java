package io.tallywatch.app.cloudkitty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.config.ConfigFiles;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.engine.Tally;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.models.Models;
import io.tallywatch.testkit.Eventually;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends the requests that the real CloudKitty was sent, after the same run, and compares. */
class RecordedExchangesTest {
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** By position, the status that tallywatch gives on purpose where CloudKitty gave another. */
  private static final Map<Integer, Integer> OTHER_STATUS =
      Map.of(
          23, 409, // a second mapping in one slot
          28, 201, // an end with no start, a 500 there
          34, 302, // an end beside the unchanged cost, which CloudKitty had stored as a double
          39, 409, // a second threshold in one slot
          41, 200, // thresholds of no parent, a 500 there
          68, 400, // an unknown response_format, a 500 there
          82, 202, // the older client's path for reprocessing
          83, 400, // so this one is already queued
          87, 404); // the older client's name for the time of a reset

  /** Replies that show what those requests did. */
  private static final Set<Integer> OTHER_CONTENT = Set.of(29, 36);

  /** Asks for one point of a period, whose points have no set order. */
  private static final int FIRST_POINT = 69;

  /** Members that tell of the moment or the server, not of the request. */
  private static final Set<String> FREE =
      Set.of(
          "message",
          "faultstring",
          "created_at",
          "deleted",
          "start",
          "created_by",
          "updated_by",
          "deleted_by",
          "scope_activation_toggle_date");

  private final Map<String, String> ids = new HashMap<>();
  private final SoftAssertions softly = new SoftAssertions();

  @Test
  void repliesHaveCloudKittysStatusesShapesAndValues(@TempDir Path folder) throws IOException {
    try (EndToEnd run = new EndToEnd();
        ServedApi api = serve(run.conf(folder, ""), folder)) {
      int position = 0;
      for (JsonNode exchange : EndToEnd.read("api-exchanges.json").path("exchanges")) {
        replay(api.client, exchange, position++);
      }
      assertThat(position).isGreaterThan(80);
      softly.assertAll();
    }
  }

  private static ServedApi serve(Path conf, Path folder) throws IOException {
    RatingSettings settings =
        new ConfigLoader(Map.of(), Models.load())
            .withFiles(ConfigFiles::named)
            .load(ConfigFiles.read(List.of(conf)))
            .rating()
            .orElseThrow();
    ServedApi api = new ServedApi(Ledgers.open(folder.resolve("ledger.db")), settings);
    EndToEnd.createRules(api.client);
    JsonNode last = EndToEnd.read("expected.json").path("last_processed_timestamp");
    try (Tally tally =
        settings.tally(api.ledger).zone(ZoneOffset.UTC).clock(ServedApi.CLOCK).build()) {
      tally.start();
      Eventually.holds(
          () ->
              assertThat(api.client.get("/v2/scope").is(200).path("results"))
                  .hasSameSizeAs(last)
                  .allSatisfy(
                      scope ->
                          assertThat(scope.path("last_processed_timestamp"))
                              .isEqualTo(last.path(scope.path("scope_id").asText()))));
    }
    EndToEnd.assertBill(api.client);
    return api;
  }

  private void replay(ApiClient client, JsonNode exchange, int position) {
    String method = exchange.path("method").asText();
    String path = ours(exchange.path("path").asText());
    ApiClient.Reply reply = client.send(method, path, ours(exchange.path("request").toString()));
    String where = "%d: %s %s".formatted(position, method, path);
    softly
        .assertThat(reply.status())
        .as("%s gave %s", where, reply.text())
        .isEqualTo(OTHER_STATUS.getOrDefault(position, exchange.path("status").asInt()));
    if (OTHER_STATUS.containsKey(position) || OTHER_CONTENT.contains(position)) {
      return;
    }
    if (position == FIRST_POINT) {
      JsonNode frame = exchange.at("/reply/dataframes/0");
      String same = path + "&filters=id:" + frame.findValue("id").asText();
      compare(where, frame, client.get(same).is(200).at("/dataframes/0"));
    } else if (exchange.hasNonNull("reply")) {
      String text = reply.text().replace(client.url(), "http://HOST");
      compare(where + " ", exchange.path("reply"), ApiClient.parse(text));
    }
    if (exchange.has("location")) {
      softly
          .assertThat(reply.headers().firstValue("Location"))
          .as(where)
          .hasValue(ours(exchange.path("location").asText()).replace("http://HOST", client.url()));
    }
  }

  private String ours(String recorded) {
    return UUID.matcher(recorded).replaceAll(id -> ids.getOrDefault(id.group(), id.group()));
  }

  private void compare(String where, JsonNode recorded, JsonNode actual) {
    softly.assertThat(actual.getNodeType()).as(where).isEqualTo(recorded.getNodeType());
    if (recorded.isObject()) {
      Set<String> names = names(recorded);
      if (names.contains("last_processed_timestamp")) {
        names.add("state");
      }
      softly.assertThat(names(actual)).as(where).isEqualTo(names);
      for (String name : names(recorded)) {
        boolean generated = name.equals("name") && recorded.has("mapping_id");
        if (!FREE.contains(name) && !generated) {
          compare(where + "/" + name, recorded.path(name), actual.path(name));
        }
      }
    } else if (recorded.isArray() && where.matches(".*(tenants.*|/metadata)")) {
      softly.assertThat(actual).as(where).containsExactlyInAnyOrderElementsOf(recorded);
    } else if (recorded.isArray()) {
      softly.assertThat(actual.size()).as(where).isEqualTo(recorded.size());
      for (int i = 0; i < recorded.size(); i++) {
        compare(where + "/" + i, recorded.path(i), actual.path(i));
      }
    } else {
      compareValue(where, recorded.asText(), actual.asText());
    }
  }

  private void compareValue(String where, String recorded, String actual) {
    String decimal = "-?\\d+(\\.\\d+)?(E[-+]?\\d+)?";
    if (UUID.matcher(recorded).matches()) {
      softly
          .assertThat(ids.computeIfAbsent(recorded, unused -> actual))
          .as(where)
          .isEqualTo(actual);
    } else if (recorded.matches(decimal) && actual.matches(decimal)) {
      // CloudKitty's sums are doubles.
      softly
          .assertThat(new BigDecimal(actual))
          .as(where)
          .isCloseTo(new BigDecimal(recorded), within(new BigDecimal("1e-10")));
    } else {
      softly.assertThat(actual).as(where).isEqualTo(recorded);
    }
  }

  private static Set<String> names(JsonNode object) {
    Set<String> names = new TreeSet<>();
    object.fieldNames().forEachRemaining(names::add);
    return names;
  }
}
