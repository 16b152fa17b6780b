package io.tallywatch.config;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Internal;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One document of a Kubernetes YAML or JSON file, read within a config's limits and, like a config,
 * with errors that quote no value.
 *
 * <pre>{@code
 * List<Manifest> objects = Manifest.read(new ConfigFile("app.yaml", text), System.err::println);
 * }</pre>
 *
 * @param place the file and line where it starts
 * @param content maps, lists, strings, numbers, booleans and nulls
 */
@Internal
public record Manifest(String place, Map<String, @Nullable Object> content) {
  private static final Pattern RESOURCE =
      Pattern.compile(
          "(?m)(?:^\\uFEFF?kind|^(?:- |  )kind|\"kind\") ?: *[\"']?(VMAnomaly|CloudKitty)\\b");

  /**
   * The file's documents that are not empty.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG} if one is not a YAML map
   */
  public static List<Manifest> read(ConfigFile file, Consumer<ConfigWarning> warnings) {
    Document document = new Document(new Place(file.name(), 1));
    // JSON is YAML too, unless it is indented with tabs.
    String text =
        file.text().stripLeading().startsWith("{")
            ? file.text().replaceAll("(?m)^\t+", " ")
            : file.text();
    List<Manifest> manifests =
        new YamlReader(document, null).readManifests(new ConfigFile(file.name(), text));
    new Report(document).warnings().forEach(warnings);
    return manifests;
  }

  static void refuseAsConfig(ConfigFile file) {
    Matcher kind = RESOURCE.matcher(file.text());
    if (file.text().contains("apiVersion") && kind.find()) {
      throw new Place(file.name(), 0)
          .error(
              "holds a %s resource, not a config; 'tallywatch render FILE --out DIR' writes its"
                      .formatted(kind.group(1))
                  + " config and prints the command that runs it");
    }
  }

  /** The place alone, since the content may be a Secret's. */
  @Override
  public String toString() {
    return place;
  }
}
