package io.tallywatch.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.testkit.Shared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the editors' schema, the manual and the loader to the same keys. */
class SchemaTest {
  private static final Path ROOT = Shared.projectRoot();
  private static final String TEXT = read(ROOT.resolve("deploy/tallywatch.schema.json"));
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(TEXT);
  private static final JsonNode DEFINITIONS = SCHEMA.getSchemaNode().get("definitions");

  private static final String RATING =
      """
      rating:
        scope_label: team
        currency: EUR
        meters: {gpu: {query: up, unit: h}}
      """;

  /** For each of the schema's definitions, a config with a place for one of its keys. */
  private static final Map<String, String> PLACES =
      Map.ofEntries(
          Map.entry("reader", "reader: {%s}"),
          Map.entry("query", "reader: {queries: {up: {%s}}}"),
          Map.entry("scheduler", "schedulers: {s: {class: periodic, %s}}"),
          Map.entry("writer", "writer: {%s}"),
          Map.entry("settings", "settings: {%s}"),
          Map.entry("retention", "settings: {retention: {%s}}"),
          Map.entry("server", "server: {%s}"),
          Map.entry("connection", "server: {datasources: [{datasource_url: 'http://a', %s}]}"),
          Map.entry("monitoring", "monitoring: {%s}"),
          Map.entry("pull", "monitoring: {pull: {%s}}"),
          Map.entry("push", "monitoring: {push: {url: 'http://a', %s}}"),
          Map.entry("otlp", "monitoring: {otlp: [{endpoint: 'http://a', %s}]}"),
          Map.entry("rating", "rating: {%s}"),
          Map.entry("meter", "rating: {meters: {gpu: {%s}}}"),
          Map.entry("price", "rating: {prices: [{meter: gpu, price: 1, %s}]}"));

  /** The loader can know no key that its source does not spell out, whole or before a suffix. */
  private static final Set<String> CANDIDATES =
      find("\"([a-z][a-z0-9_]*)\"", under("config/src/main/java")).stream()
          .flatMap(word -> Stream.of(word, word + "_iso", word + "_s", word + "_endpoint"))
          .collect(Collectors.toSet());

  static Set<String> places() {
    return PLACES.keySet();
  }

  @ParameterizedTest
  @MethodSource("places")
  void aSectionHasTheKeysThatTheLoaderKnows(String definition) {
    Set<String> listed = keys(DEFINITIONS.get(definition));

    assertThat(
            Stream.concat(CANDIDATES.stream(), listed.stream())
                .distinct()
                .filter(key -> isKnown(definition, key)))
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  private static boolean isKnown(String definition, String key) {
    String said;
    try {
      String place = PLACES.get(definition).formatted(key + ": 1");
      said = Configs.load(Configs.BASE, RATING, place).warnings().toString();
    } catch (TallywatchException e) {
      said = e.getMessage();
    }
    return !said.contains(key + " is unknown");
  }

  @Test
  void aModelHasTheKeysThatItReads() {
    for (String name : Configs.MODELS.names()) {
      JsonNode read = new ObjectMapper().valueToTree(Configs.MODELS.schema(name, Map.of()));

      assertThat(keys(DEFINITIONS.get(name))).as(name).containsAll(keys(read));
    }
  }

  @Test
  void theManualHasEveryKeyAndNoOther() {
    Set<String> inSchema = allKeys(DEFINITIONS).collect(Collectors.toSet());
    String manual = under("docs/configuration.md") + under("docs/models.md") + under("docs/models");
    Set<String> inManual = find("(\\w+)", String.join(" ", find("`([^`\n]+)`", under("docs"))));
    String keyTables =
        String.join("\n", find("(?m)^\\| (?:[^|]* key|Key) \\|.*\n((?:\\|.*\n)+)", manual));
    String firstCells = String.join(" ", find("(?m)^\\|([^|]*)\\|", keyTables));

    assertThat(inSchema.stream().map(key -> key.replaceFirst("_(iso|s)$", "")))
        .isSubsetOf(inManual);
    assertThat(find("`(?:\\w+\\.)*([a-z_0-9]+)`", firstCells))
        .hasSizeGreaterThan(150)
        .isSubsetOf(inSchema);
  }

  @ParameterizedTest
  @MethodSource("io.tallywatch.config.SamplesTest#examples")
  void anExampleIsValid(ConfigFile example) {
    assertThat(SCHEMA.validate(example.text(), InputFormat.YAML)).isEmpty();
  }

  @Test
  void vmanomalysSamplesAreValidIfTheyLoadCleanly() {
    ConfigLoader loader = new ConfigLoader(Map.of(), Configs.MODELS);
    int clean = 0;
    for (ConfigFile sample : ConfigFiles.read(List.of(Shared.path("data/vmanomaly-configs")))) {
      try {
        if (loader.load(List.of(sample)).warnings().isEmpty()) {
          assertThat(SCHEMA.validate(sample.text(), InputFormat.YAML)).as(sample.name()).isEmpty();
          clean++;
        }
      } catch (TallywatchException refused) {
        // SamplesTest has these.
      }
    }
    assertThat(clean).isGreaterThan(20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "reader: {sampling_perod: 1m}",
        "reader: {sampling_period: soon}",
        "schedulers: {s: {class: periodical}}",
        "models: {m: {class: mad_online, z_threshold: 3}}",
        "rating: {prices: [{meter: gpu, cost: 1}]}"
      })
  void aSlipIsMarked(String config) {
    assertThat(SCHEMA.validate(config, InputFormat.YAML)).isNotEmpty();
  }

  private static Set<String> keys(JsonNode schema) {
    return schema
        .get("properties")
        .propertyStream()
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private static Stream<String> allKeys(JsonNode schema) {
    return Stream.concat(
        schema.path("properties").propertyStream().map(Map.Entry::getKey),
        schema.valueStream().flatMap(SchemaTest::allKeys));
  }

  private static Set<String> find(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toSet());
  }

  private static String under(String folder) {
    try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
      return files
          .filter(file -> file.toString().matches(".*\\.(md|java)"))
          .map(SchemaTest::read)
          .collect(Collectors.joining("\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
