package io.tallywatch.app.wire;

import static io.tallywatch.app.wire.ApiException.quote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A query's parameters or a JSON object's members, read by type. Null counts as absent, and a value
 * of the wrong form is refused by name with status 400.
 *
 * <pre>{@code
 * Fields body = call.body("cost", "type");
 * BigDecimal cost = body.decimal("cost").orElseThrow(() -> body.missing("cost"));
 * }</pre>
 */
public final class Fields {
  private static final int MAX_TEXT = 4096;
  private static final int MAX_ITEMS = 10_000;
  private static final int MAX_DIGITS = 100;

  private final JsonNode node;
  private final String prefix;
  private final boolean query;

  private Fields(JsonNode node, String prefix, boolean query) {
    this.node = node;
    this.prefix = prefix;
    this.query = query;
  }

  /** Each member is the array of a parameter's values. */
  static Fields ofQuery(JsonNode parameters) {
    return new Fields(parameters, "", true);
  }

  static Fields ofBody(JsonNode body) {
    if (!body.isObject()) {
      throw new ApiException(400, "the body must be a JSON object");
    }
    return new Fields(body, "", false);
  }

  /** Refuses any name but these. */
  public Fields only(String... known) {
    List<String> allowed = List.of(known);
    for (String name : names()) {
      if (!allowed.contains(name)) {
        throw new ApiException(
            400,
            "unknown %s %s; %s"
                .formatted(
                    query ? "parameter" : "member",
                    quote(prefix + name),
                    known.length == 0 ? "none is taken" : "use " + String.join(", ", known)));
      }
    }
    return this;
  }

  /** All names, those of null members too. */
  public List<String> names() {
    return node.properties().stream().map(Map.Entry::getKey).toList();
  }

  public boolean has(String name) {
    return node.hasNonNull(name);
  }

  public ApiException missing(String name) {
    return invalid(name, "is required");
  }

  /** A refusal that reads: the name, then {@code complaint}. */
  public ApiException invalid(String name, String complaint) {
    return new ApiException(400, quote(prefix + name) + " " + complaint);
  }

  /** Text; a number or a boolean is taken as it was spelled. */
  public Optional<String> text(String name) {
    if (!has(name)) {
      return Optional.empty();
    }
    JsonNode value = node.path(name);
    if (query && value.size() > 1) {
      throw invalid(name, "may be given only once");
    }
    return Optional.of(scalar(name, query ? value.path(0) : value));
  }

  /** As {@link #text}, for web forms, which send empty text for what was left blank. */
  public Optional<String> given(String name) {
    return text(name).filter(text -> !text.isEmpty());
  }

  /** Text that is there and not blank. */
  public String requiredText(String name) {
    return text(name).filter(text -> !text.isBlank()).orElseThrow(() -> missing(name));
  }

  private String scalar(String name, JsonNode value) {
    if (value.isContainerNode() || value.isNull()) {
      throw invalid(name, "must be text or a number");
    }
    String text = value.asText();
    if (text.length() > MAX_TEXT) {
      throw invalid(name, "is longer than %d characters".formatted(MAX_TEXT));
    }
    // Databases cut text at a NUL, and store half a surrogate pair as a question mark.
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw invalid(name, "holds a NUL or half a surrogate pair");
    }
    return text;
  }

  /** Takes true, false, 1 and 0, in any case and with or without quotes. */
  public Optional<Boolean> flag(String name) {
    return text(name).map(text -> flag(name, text));
  }

  private boolean flag(String name, String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw invalid(name, "must be true or false, got " + quote(text));
    };
  }

  /** A {@link #list} of flags. */
  public Set<Boolean> flags(String name) {
    return Set.copyOf(list(name).stream().map(text -> flag(name, text)).toList());
  }

  public Optional<Integer> integer(String name, int min, int max) {
    return text(name)
        .map(
            text -> {
              if (!text.matches("-?[0-9]{1,18}")
                  || Long.parseLong(text) < min
                  || Long.parseLong(text) > max) {
                throw invalid(
                    name,
                    "must be a whole number from %d to %d, got %s"
                        .formatted(min, max, quote(text)));
              }
              return Integer.valueOf(text);
            });
  }

  /** A number or its text, with every digit. */
  public Optional<BigDecimal> decimal(String name) {
    return text(name)
        .map(
            text -> {
              BigDecimal value;
              try {
                value = new BigDecimal(text.strip());
              } catch (NumberFormatException e) {
                throw invalid(name, "must be a decimal number, got " + quote(text));
              }
              if (value.scale() > MAX_DIGITS
                  || (long) value.precision() - value.scale() > MAX_DIGITS) {
                throw invalid(
                    name,
                    "may have at most %d digits on each side of the point".formatted(MAX_DIGITS));
              }
              return value;
            });
  }

  /** A time; one without a zone is UTC. */
  public Optional<Instant> time(String name) {
    return time(name, ZoneOffset.UTC);
  }

  /** A time; one without a zone is in {@code zone}. */
  public Optional<Instant> time(String name, ZoneId zone) {
    return text(name)
        .map(
            text -> {
              try {
                return Times.parse(text, zone);
              } catch (DateTimeException e) {
                throw invalid(
                    name, "must be a time such as 2026-06-01T00:00:00Z, got " + quote(text));
              }
            });
  }

  /** A repeated parameter or an array, or text joined with commas; empty if absent. */
  public List<String> list(String name) {
    JsonNode value = node.path(name);
    if (!has(name)) {
      return List.of();
    }
    Stream<String> items =
        (value.isArray() ? value.valueStream() : Stream.of(value)).map(item -> scalar(name, item));
    // An item of a JSON array is whole, so an id with a comma can be named there.
    if (query || !value.isArray()) {
      items = items.flatMap(item -> Stream.of(item.split(",", -1)));
    }
    List<String> list = items.filter(item -> !item.isEmpty()).limit(MAX_ITEMS + 1).toList();
    if (list.size() > MAX_ITEMS) {
      throw invalid(name, "has more than %d items".formatted(MAX_ITEMS));
    }
    return list;
  }

  /** A nested object, whose names {@link #only} can check. */
  public Optional<Fields> object(String name) {
    return has(name) ? Optional.of(nested(name, node.path(name))) : Optional.empty();
  }

  /** The members as they came. */
  public ObjectNode json() {
    return node.deepCopy();
  }

  /** A nested object, or in a query its JSON. */
  public Optional<ObjectNode> document(String name) {
    if (!query) {
      return object(name).map(Fields::json);
    }
    try {
      return has(name)
          ? Optional.of(nested(name, Json.MAPPER.readTree(requiredText(name))).json())
          : Optional.empty();
    } catch (JsonProcessingException e) {
      throw invalid(name, "must be a JSON object");
    }
  }

  /** A body's text of any length. */
  public String longText(String name) {
    if (!node.path(name).isTextual()) {
      throw invalid(name, "is required, as text");
    }
    return node.path(name).asText();
  }

  /** An array of objects; empty if absent. */
  public List<Fields> objects(String name) {
    JsonNode array = node.path(name);
    if (has(name) && !array.isArray()) {
      throw invalid(name, "must be an array");
    }
    List<Fields> objects = new ArrayList<>();
    for (JsonNode item : array) {
      objects.add(nested(name + "[" + objects.size() + "]", item));
    }
    return objects;
  }

  private Fields nested(String name, JsonNode value) {
    if (!value.isObject()) {
      throw invalid(name, "must be an object");
    }
    return new Fields(value, prefix + name + ".", false);
  }

  /** A nested object of labels; empty if absent. A null value is empty text. */
  public Map<String, String> labels(String name) {
    Map<String, String> labels = new LinkedHashMap<>();
    object(name)
        .ifPresent(
            object -> {
              for (String label : object.names()) {
                labels.put(
                    scalar(name, Json.MAPPER.getNodeFactory().textNode(label)),
                    object.text(label).orElse(""));
              }
            });
    return labels;
  }
}
