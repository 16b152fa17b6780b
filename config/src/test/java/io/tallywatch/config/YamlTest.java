package io.tallywatch.config;

import static io.tallywatch.config.Configs.BASE;
import static io.tallywatch.config.Configs.load;
import static io.tallywatch.config.Configs.loadOver;
import static io.tallywatch.config.Configs.messages;
import static io.tallywatch.config.Configs.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
  private static Connection connection(Config config) {
    return ((ReaderSettings.QueryRange) config.reader()).settings().connection();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~ | 1.yaml: is empty
          ~# nothing~ | 1.yaml: is empty
          - a | 1.yaml:1: is not a map
          a: 1;---;b: 2 | 1.yaml:3: a second YAML document
          a:;\tb: 1 | 1.yaml:2: not valid YAML: a tab
          a: 1;b: "x;c: 2 | 1.yaml:2: not valid YAML: a quote is not closed
          a: 1;b: [1, 2;c: 2 | 1.yaml:2: not valid YAML: a [ list
          a:;    b: 1;    c: 1;  d: 2 | 1.yaml:4: not valid YAML: the indentation
          a: 1;b:2;c: 3 | 1.yaml:2: not valid YAML: a key lacks its colon
          a: 1;b: "x\\.y" | 1.yaml:2: not valid YAML: a backslash
          a: 1;b: x\1y | 1.yaml:2: not valid YAML: it holds a control character
          a: &a [*a] | 1.yaml:1: an anchor contains an alias of itself
          a: &a {<<: *a} | 1.yaml:1: an anchor contains an alias of itself
          a: {<<: 1} | 1.yaml:1: << takes a map
          a: {{ value }} | 1.yaml:1: a key is a list or map
          a: !!java.io.File x | 1.yaml:1: not valid YAML: a value starts with !
          """)
  void brokenYamlIsRefusedWithItsLine(String lines, String expected) {
    assertThat(refusal(lines.replace(';', '\n'))).startsWith(expected);
  }

  @Test
  void aNoBreakSpaceIsNamed() {
    assertThat(refusal(BASE.replace("url: ", "url:\u00A0"))).contains("no-break spaces");
  }

  @Test
  void whatEditorsAddChangesNothing() {
    String clean = load(BASE).toRedactedYaml();
    for (String text :
        List.of(
            "\uFEFF" + BASE, BASE.replace("\n", "\r\n"), "---\n" + BASE + "---\n", BASE.strip())) {
      assertThat(load(text).toRedactedYaml()).isEqualTo(clean);
    }
    assertThat(refusal("\uFEFF" + BASE.replace("1d", "x").replace("\n", "\r\n")))
        .startsWith("1.yaml:10: schedulers.s.fit_window must be a duration");
  }

  @Test
  void ofDuplicateKeysTheLastCountsAndBothLinesAreNamed() {
    Config config = load(BASE + "  timeout: 1s\n  timeout: 2s\n");

    assertThat(((WriterSettings.Import) config.writer()).settings().connection().timeout())
        .hasSeconds(2);
    assertThat(messages(config.warnings()))
        .containsExactly(
            "1.yaml:17: writer.timeout is given twice, so the one on line 16 has no effect; remove one");
  }

  @Test
  void ownKeysBeatMergedOnesAndEarlierMergesBeatLaterOnes() {
    Config config =
        loadOver(
            """
            first: &first {user: a, password: a}
            second: &second {user: b, password: b, tenant_id: 1:0}
            reader:
              password: own
              <<: [*first, *second]
            """);

    assertThat(connection(config).auth()).isEqualTo(new Connection.Basic("a", "own"));
    assertThat(connection(config).tenant()).isEqualTo("1:0");
    assertThat(config.warnings()).isEmpty();
  }

  @Test
  void whatWouldExhaustMemoryOrStackIsRefused() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x]\n");
    StringBuilder merges = new StringBuilder("a0: &a0 {}\n");
    StringBuilder chain = new StringBuilder("a0: &a0 [x]\n");
    for (int i = 1; i < 99; i++) {
      String last = "*a" + (i - 1);
      bomb.append("a%d: &a%d [%s]\n".formatted(i, i, (last + ",").repeat(9)));
      merges.append("a%d: &a%d {<<: [%s]}\n".formatted(i, i, (last + ",").repeat(9)));
      chain.append("a%d: &a%d [%s]\n".formatted(i, i, last));
    }

    assertThat(refusal(bomb.toString())).contains("more than 500000 keys");
    assertThat(refusal(merges.toString())).contains("more than 500000 keys");
    assertThat(refusal(chain.toString())).contains("more than 50 levels");
    assertThat(refusal("a: " + "[".repeat(100_000))).contains("more than 50 levels");
    assertThat(refusal("a: &a " + "x".repeat(100_000) + "\nb: [" + "*a,".repeat(999) + "]"))
        .contains("more than 32 MiB");
    assertThat(refusal("a: " + "x".repeat(2 << 20))).contains("longer than 1 MiB");
    assertThat(refusal("#\n".repeat(5 << 20))).contains("larger than 8 MiB");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: *hunter2",
        "password: @hunter2",
        "password: !hunter2",
        "password: !hunter2!x y",
        "password: \"\\xhunter2\"",
        "password: \"hunter2",
        "password: |hunter2",
        "password: a: hunter2",
        "password: [hunter2]",
        "datasource_url: http://u:hunter2%@host",
        "password: {hunter2: 1}",
        "bearer_token: [[hunter2]]",
        "datasource_url: ftp://u:hunter2@host",
        "datasource_url: [http://u:hunter2@host]"
      })
  void errorsHoldNoSecret(String line) {
    assertThat(refusal(BASE, "reader:\n  " + line + "\n"))
        .startsWith("2.yaml:2:")
        .doesNotContain("hunter2");
  }

  @Test
  void nothingPrintableHoldsASecret() {
    Config config =
        loadOver(
            """
            shared: &shared {anything: hunter2}
            reader: {user: u, password: 'a%{hunter2}', pasword: hunter2, password:hunter2}
            writer: {datasource_url: 'http://u:hunter2@localhost/?k=hunter2', bearer_token: hunter2}
            server: {access_token: hunter2}
            monitoring: {push: {url: 'http://localhost?k=a@hunter2', password: hunter2, tokn: hunter2}}
            """);

    assertThat(
            config.toRedactedYaml()
                + config.warnings()
                + config.notes()
                + config.reader()
                + config.writer()
                + config.server())
        .contains("pasword", "http://localhost/")
        .doesNotContain("hunter2");
  }

  @Test
  void placeholdersWorkInEveryKindOfScalar() {
    Config config =
        load(
            Map.of("A", "a, b: #c", "N", "5", "NULL", "null"),
            BASE,
            """
            reader:
              user: %{NULL}
              extra_filters: [%{A}, "x%{A}", '%%{A}', %%{A}, %{UNSET}, 100%]
              queries:
                up:
                  expr: |
                    up %%{a="b"} > %{N}
            """);

    assertThat(((ReaderSettings.QueryRange) config.reader()).settings().extraFilters())
        .containsExactly("a, b: #c", "xa, b: #c", "%{A}", "%{A}", "%{UNSET}", "100%");
    assertThat(connection(config).auth()).isEqualTo(new Connection.Basic("null", ""));
    assertThat(config.watches().get(0).inputs().get(0).query().expr())
        .isEqualTo("up %{a=\"b\"} > 5");
    assertThat(messages(config.warnings()))
        .singleElement()
        .asString()
        .startsWith("2.yaml:3: reader.extra_filters.4 has %{UNSET}, which is not set");
  }

  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "a", " ", "\n", ": ", " #", "'", "\"", "\\", "$1", "%", "%{B}", "%%{", "{", "}", "[",
            ",", "*", "é", "\uFDD0")
        .list()
        .ofMinSize(1)
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1")
  void anyValueArrivesWholeAndIsExpandedOnce(@ForAll("awkward") String value) {
    for (String written : List.of("%{A}", "'%{A}'", "\"%{A}\"")) {
      Config config =
          load(
              Map.of("A", value, "B", "again"),
              BASE,
              "reader: {user: u, password: " + written + "}");

      assertThat(connection(config).auth()).isEqualTo(new Connection.Basic("u", value));
    }
  }

  @Property(seed = "1")
  void theMergedYamlLoadsAsTheSameConfig(@ForAll("awkward") String value) {
    Map<String, String> environment = Map.of("A", value.replace('\uFDD0', 'x'), "B", "again");
    Config config = load(environment, BASE, "writer: {metric_format: {note: %{A}}}");

    assertThat(load(environment, config.toRedactedYaml()).metricFormat())
        .isEqualTo(config.metricFormat());
  }

  @Provide
  Arbitrary<List<Map<String, String>>> layers() {
    return Arbitraries.maps(Arbitraries.of("a", "b", "c", "d"), Arbitraries.of("x", "y", "z"))
        .ofMaxSize(3)
        .list()
        .ofMaxSize(5);
  }

  @Property(seed = "1")
  void theLastFileToSetAKeyWins(@ForAll("layers") List<Map<String, String>> layers) {
    List<String> files = new ArrayList<>(List.of(BASE + "  metric_format: {a: first}"));
    Map<String, String> expected = new HashMap<>(Map.of("a", "first"));
    for (Map<String, String> layer : layers) {
      files.add("writer: {metric_format: " + layer.toString().replace("=", ": ") + "}");
      expected.putAll(layer);
    }

    assertThat(load(files.toArray(String[]::new)).metricFormat().templates()).isEqualTo(expected);
  }

  @Test
  void listsAreReplacedButAnEmptySectionWipesNothing() {
    Config config =
        load(BASE, "reader: {extra_filters: [a, b]}", "reader: {extra_filters: [c]}", "reader:\n");

    assertThat(((ReaderSettings.QueryRange) config.reader()).settings().extraFilters())
        .containsExactly("c");
  }

  @Test
  void aFolderGivesItsOwnYamlFilesByName(@TempDir Path folder) throws IOException {
    assertThatThrownBy(() -> ConfigFiles.read(List.of(folder)))
        .hasMessageContaining("holds no .yaml");
    Files.createDirectory(folder.resolve("sub.yaml"));
    for (String name : List.of("b.yaml", "a.yml", "notes.txt", "sub.yaml/c.yaml")) {
      Files.writeString(folder.resolve(name), name);
    }
    Path latin = Files.write(folder.resolve("latin"), new byte[] {'a', (byte) 0xE9, 'b'});

    assertThat(ConfigFiles.read(List.of(folder)))
        .extracting(ConfigFile::text)
        .containsExactly("a.yml", "b.yaml");
    assertThatThrownBy(() -> ConfigFiles.read(List.of(latin)))
        .hasMessageContaining("save it as UTF-8");
    assertThatThrownBy(() -> ConfigFiles.read(List.of(folder.resolve("no.yaml"))))
        .hasMessageContaining("no.yaml: no such file");
  }
}
