package io.tallywatch.models.auto;

import io.tallywatch.models.ParameterException;
import io.tallywatch.models.Parameters;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a search may choose from.
 *
 * @param widths values of the key that sets how much is flagged, from most to least
 * @param axes the other keys' options, each from the simplest on
 */
record Space(List<Choice> widths, List<List<Choice>> axes) {
  static final List<Choice> FIXED_WIDTH = List.of(Choice.NONE);

  private static final String KEY = "search_space";
  private static final int MAX_VALUES = 1000;

  /** The built-in space for each step, less what is frozen, under the user's own lists. */
  static Function<Duration, Space> read(Parameters options, Candidates candidates) {
    Parameters section = options.section(KEY);
    Set<String> listed = Set.copyOf(section.keys());
    List<List<Choice>> own =
        listed.stream().sorted().map(key -> readAxis(section, key, candidates)).toList();
    Function<Duration, Space> space =
        step -> {
          Space builtIn = BuiltInSpaces.of(candidates.name(), step);
          return new Space(
              isFree(builtIn.widths, listed, candidates) ? builtIn.widths : FIXED_WIDTH,
              Stream.concat(
                      builtIn.axes.stream().filter(axis -> isFree(axis, listed, candidates)),
                      own.stream())
                  .toList());
        };
    if (own.isEmpty() && !BuiltInSpaces.covers(candidates.name())) {
      throw options.error(
          KEY,
          "must list values to try for the keys of %s, such as {threshold: [2, 3, 4]}"
              .formatted(candidates.name()));
    }
    return space;
  }

  private static boolean isFree(List<Choice> axis, Set<String> listed, Candidates candidates) {
    return axis.stream()
        .flatMap(choice -> choice.values().keySet().stream())
        .noneMatch(key -> listed.contains(key) || candidates.isFrozen(key));
  }

  private static List<Choice> readAxis(Parameters section, String key, Candidates candidates) {
    if (!(section.raw(key) instanceof List<?> values)
        || values.isEmpty()
        || values.size() > MAX_VALUES
        || !values.stream().allMatch(Space::isPlain)) {
      throw section.error(key, "must be a list of 1 to %d values to try".formatted(MAX_VALUES));
    }
    if (candidates.isFrozen(key)) {
      throw section.error(key, "is also in frozen_params; keep one of them");
    }
    List<Choice> axis = values.stream().map(value -> Choice.of(key, value)).toList();
    try {
      axis.forEach(candidates::check);
    } catch (ParameterException e) {
      throw section.error(key, "does not suit %s: %s".formatted(candidates.name(), e.getMessage()));
    }
    return axis;
  }

  private static boolean isPlain(@Nullable Object value) {
    return value instanceof List<?> list
        ? list.stream().allMatch(Space::isScalar)
        : isScalar(value);
  }

  private static boolean isScalar(@Nullable Object value) {
    return value != null && !(value instanceof Map) && !(value instanceof List);
  }

  /** Up to {@code limit} different picks of one option per axis, the simplest first. */
  List<List<Integer>> draw(int limit, Random random) {
    long count = 1;
    for (List<Choice> axis : axes) {
      count = Math.min(limit, count * axis.size());
    }
    Set<List<Integer>> picks = new LinkedHashSet<>();
    picks.add(Collections.nCopies(axes.size(), 0));
    while (picks.size() < count) {
      picks.add(axes.stream().map(axis -> random.nextInt(axis.size())).toList());
    }
    return List.copyOf(picks);
  }

  Choice choice(List<Integer> picks, int width) {
    Choice choice = widths.get(width);
    for (int i = 0; i < axes.size(); i++) {
      choice = choice.and(axes.get(i).get(picks.get(i)));
    }
    return choice;
  }
}
