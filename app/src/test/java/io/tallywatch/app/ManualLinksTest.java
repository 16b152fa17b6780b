package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualLinksTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    Path root = Shared.projectRoot();
    List<Path> pages = new ArrayList<>(List.of(root.resolve("README.md")));
    try (Stream<Path> files = Files.walk(root.resolve("docs"))) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(root.relativize(page) + " " + link.group());
        }
      }
    }

    assertThat(pages).hasSizeGreaterThan(30);
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }
}
