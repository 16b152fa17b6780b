package io.tallywatch.config;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Internal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One YAML config as its author wrote it, for a program that edits it before a {@link ConfigLoader}
 * reads it. Aliases are resolved; placeholders and their escapes stay as they are.
 *
 * <pre>{@code
 * Map<String, Object> sections = WrittenConfig.read(new ConfigFile("a.yaml", text)).sections();
 * }</pre>
 *
 * @param sections maps, lists, strings and nulls, less top-level keys that only hold an anchor
 * @param warnings of what these no longer show, such as a key that was given twice
 */
@Internal
public record WrittenConfig(Map<String, @Nullable Object> sections, List<ConfigWarning> warnings) {
  private static final List<String> OTHER_KEYS = List.of("preset", "model", "scheduler");

  /**
   * Reads the text without judging its keys, within the limits of {@link ConfigLoader#forGuests}.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG} if it is not one YAML map
   */
  public static WrittenConfig read(ConfigFile file) {
    Document document = new Document(new Place(file.name(), 1), YamlLimits.GUEST);
    Map<String, @Nullable Object> sections =
        new YamlReader(document, Placeholders.KEPT).readFile(file);
    document.templates().stream()
        .map(path -> path.get(0))
        .filter(key -> !ConfigLoader.SECTIONS.contains(key) && !OTHER_KEYS.contains(key))
        .forEach(sections::remove);
    return new WrittenConfig(sections, new Report(document).warnings());
  }

  /** The text that loads as {@code value}, whatever in it looks like a placeholder. */
  public static String literal(String value) {
    return Placeholders.escape(value);
  }

  /** The keys alone, since the values may be secrets. */
  @Override
  public String toString() {
    return sections.keySet().toString();
  }
}
