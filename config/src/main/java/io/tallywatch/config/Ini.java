package io.tallywatch.config;

import io.tallywatch.core.internal.Internal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The layers of a {@code cloudkitty.conf} as the engine resolves them, for a program that writes
 * one. It sees no variable and no other file. Not thread-safe.
 *
 * <pre>{@code
 * ConfigFile base = new ConfigFile("00.conf", "[database]\nconnection = " + Ini.literal(url));
 * Optional<String> database = Ini.of(List.of(base, overrides)).get("database", "connection");
 * }</pre>
 */
@Internal
public final class Ini {
  /** What the syntax would take for a line's end, a margin, a quote, an escape or a comment. */
  private static final Pattern SPECIAL =
      Pattern.compile("[\\\\\\p{Cc}]|[\\p{Z}&&[^ ]]|\\A[ \"']| (?=[#;]|\\z)");

  /** Where an option is set. It holds no value, so it is safe to show. */
  public record Option(String file, int line, String section, String name) {
    @Override
    public String toString() {
      return "[%s] %s".formatted(section, name);
    }
  }

  private final IniOptions options;

  private Ini(IniOptions options) {
    this.options = options;
  }

  /**
   * Parses one or more layers, later ones winning.
   *
   * @throws io.tallywatch.core.TallywatchException reading "file:line: problem; fix"
   */
  public static Ini of(List<ConfigFile> layers) {
    Report unread = new Report(new Document(new Place(layers.get(0).name(), 0)));
    return new Ini(new IniOptions(layers, Map.of(), unread));
  }

  /** What to write after {@code name =} for the option to have exactly this value. */
  public static String literal(String value) {
    return SPECIAL
        .matcher(value.replace("$", "$$"))
        .replaceAll(
            found -> Matcher.quoteReplacement("${U+%04X}".formatted(found.group().codePointAt(0))));
  }

  /** The value with its references replaced; empty if the option is unset or blank. */
  public Optional<String> get(String section, String name) {
    return options.value(section, name).filter(value -> !value.isBlank());
  }

  /** The assignment that counts for an option, which may be under one of its old names. */
  public Optional<Option> origin(String section, String name) {
    return Optional.ofNullable(options.find(List.of(section, name))).map(IniSyntax.Option::shown);
  }

  /** The assignments that count. */
  public List<Option> options() {
    return options.untaken().stream().map(IniSyntax.Option::shown).toList();
  }
}
