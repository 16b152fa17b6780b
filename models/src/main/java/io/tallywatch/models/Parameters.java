package io.tallywatch.models;

import io.tallywatch.models.internal.Scalars;
import io.tallywatch.models.internal.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A map of settings as a user wrote it, read by type. It remembers which keys were asked for, so
 * that the others can be reported instead of ignored. Not thread-safe.
 *
 * <pre>{@code
 * double threshold = parameters.number("threshold", 2.5);
 * parameters.require("threshold", threshold > 0, "must be above 0");
 * }</pre>
 *
 * <p>Values are scalars, lists and maps. Scalars are read from their text, so {@code "8490"} is a
 * number and {@code 1} is true. A null value counts as absent. A value of the wrong type throws
 * {@link ParameterException}.
 */
public final class Parameters {
  /** Something to tell the user about the key at {@code path}; reads as "key message". */
  public record Warning(List<String> path, String message) {
    @Override
    public String toString() {
      return String.join(".", path) + " " + message;
    }
  }

  private final List<String> path;
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
  private final Set<String> asked = new LinkedHashSet<>();
  private final Map<List<String>, Parameters> children = new LinkedHashMap<>();
  private final Map<String, Map<String, Object>> shapes = new LinkedHashMap<>();
  private final Set<String> idle = new LinkedHashSet<>();
  private final Set<Warning> warnings = new LinkedHashSet<>();

  private Parameters(List<String> path, Map<?, ?> values) {
    this.path = path;
    values.forEach((key, value) -> this.values.put(String.valueOf(key), value));
  }

  public static Parameters of(Map<String, ? extends @Nullable Object> values) {
    return new Parameters(List.of(), values);
  }

  /** The keys that are present, null ones included, in the user's order. */
  public List<String> keys() {
    return List.copyOf(values.keySet());
  }

  public boolean has(String key) {
    return raw(key) != null;
  }

  /** The value as given, for keys that take several shapes. */
  public @Nullable Object raw(String key) {
    asked.add(key);
    return values.get(key);
  }

  /**
   * A scalar read by {@code parser}, whose {@link IllegalArgumentException} says what the value
   * "must be".
   */
  public <T> Optional<T> value(String key, Function<String, T> parser) {
    return Optional.ofNullable(raw(key)).map(value -> parse(key, value, parser));
  }

  /** A list of scalars read by {@code parser}; a lone scalar is a list of one. */
  public <T> Optional<List<T>> list(String key, Function<String, T> parser) {
    return has(key)
        ? Optional.of(items(key).stream().map(item -> parse(key, item, parser)).toList())
        : Optional.empty();
  }

  public String text(String key, String fallback) {
    shape(key, "string", fallback);
    return value(key, text -> text).orElse(fallback);
  }

  /** A finite number. */
  public double number(String key, double fallback) {
    shape(key, "number", fallback);
    return value(key, Scalars::finiteNumber).orElse(fallback);
  }

  public int integer(String key, int fallback) {
    shape(key, "integer", fallback);
    return value(key, Scalars::integer).orElse(fallback);
  }

  public boolean flag(String key, boolean fallback) {
    shape(key, "boolean", fallback);
    return value(key, Scalars::flag).orElse(fallback);
  }

  /** A duration such as {@code 90s}, {@code 1h30m} or {@code P7D}; it may be negative. */
  public Duration duration(String key, Duration fallback) {
    shape(key, "string", Scalars.format(fallback));
    return value(key, Scalars::duration).orElse(fallback);
  }

  /** One of an enum's constants, in any letter case. */
  public <E extends Enum<E>> E choice(String key, E fallback) {
    Function<E, String> word = constant -> constant.name().toLowerCase(Locale.ROOT);
    shape(key, "string", word.apply(fallback))
        .put("enum", Stream.of(fallback.getDeclaringClass().getEnumConstants()).map(word).toList());
    return value(key, text -> Scalars.choice(text, fallback.getDeclaringClass())).orElse(fallback);
  }

  /** A nested map, empty if absent. Its unread keys count among this one's warnings. */
  public Parameters section(String key) {
    Object value = raw(key);
    if (value != null && !(value instanceof Map)) {
      throw error(key, "must be a map of keys and values");
    }
    return child(pathTo(key), value instanceof Map<?, ?> map ? map : Map.of());
  }

  /** A list of maps. A scalar item stands for a map that holds it under {@code scalarKey}. */
  public List<Parameters> sections(String key, String scalarKey) {
    List<Parameters> sections = new ArrayList<>();
    for (Object item : items(key)) {
      List<String> itemPath = new ArrayList<>(pathTo(key));
      itemPath.add(Integer.toString(sections.size()));
      sections.add(child(itemPath, item instanceof Map<?, ?> map ? map : Map.of(scalarKey, item)));
    }
    return sections;
  }

  /** Refuses the key's value, quoting it, unless {@code condition} holds. */
  public void require(String key, boolean condition, String problem) {
    if (!condition) {
      throw error(key, has(key) ? problem + ", got " + raw(key) : problem);
    }
  }

  public ParameterException error(String key, String problem) {
    return new ParameterException(pathTo(key), problem);
  }

  /** Adds a warning if the key is present; for one that is deprecated or has no effect. */
  public void warnIfSet(String key, String message) {
    if (!asked.contains(key)) {
      idle.add(key);
    }
    if (has(key)) {
      warnings.add(new Warning(pathTo(key), message));
    }
  }

  /** The warnings so far, and one for each key that nothing asked for, nested ones included. */
  public List<Warning> warnings() {
    List<Warning> all = new ArrayList<>(warnings);
    for (String key : values.keySet()) {
      if (!asked.contains(key)) {
        all.add(
            new Warning(pathTo(key), "is unknown and has no effect" + Spelling.hint(key, asked)));
      }
    }
    children.values().forEach(child -> all.addAll(child.warnings()));
    return all;
  }

  private Map<String, Object> shape(String key, String type, Object fallback) {
    Map<String, Object> shape = new LinkedHashMap<>();
    shape.put("type", type);
    if (!fallback.equals("") && !(fallback instanceof Double number && !Double.isFinite(number))) {
      shape.put("default", fallback);
    }
    shapes.put(key, shape);
    return shape;
  }

  /** A JSON Schema of the keys that were asked for so far. */
  Map<String, Object> schema() {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (String key : asked) {
      Parameters child = children.get(pathTo(key));
      properties.put(key, child != null ? child.schema() : shapes.getOrDefault(key, Map.of()));
    }
    properties.keySet().removeAll(idle);
    return Map.of("type", "object", "properties", properties);
  }

  /** Whether the key is present and nothing has asked for it. */
  boolean isUnread(String key) {
    return values.containsKey(key) && !asked.contains(key);
  }

  private Parameters child(List<String> childPath, Map<?, ?> map) {
    return children.computeIfAbsent(List.copyOf(childPath), at -> new Parameters(at, map));
  }

  private List<Object> items(String key) {
    Object value = raw(key);
    if (!(value instanceof List<?> list)) {
      return value == null ? List.of() : List.of(value);
    }
    if (list.stream().anyMatch(item -> item == null)) {
      throw error(key, "must not have empty items");
    }
    return List.copyOf(list);
  }

  private <T> T parse(String key, Object value, Function<String, T> parser) {
    if (value instanceof Map || value instanceof List) {
      throw error(
          key, "has a " + (value instanceof Map ? "map" : "list") + " where one value belongs");
    }
    try {
      return parser.apply(value.toString());
    } catch (IllegalArgumentException e) {
      throw error(key, String.valueOf(e.getMessage()));
    }
  }

  private List<String> pathTo(String key) {
    List<String> keys = new ArrayList<>(path);
    keys.add(key);
    return List.copyOf(keys);
  }
}
