package io.tallywatch.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.models.Policy.Direction;
import io.tallywatch.models.internal.Scalars;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ParametersTest {
  @Test
  void scalarsAreReadFromTheirTextWhateverTheirType() {
    Parameters parameters =
        Parameters.of(Map.of("a", "8490", "b", 2, "c", 1, "d", "90s", "e", "Above_Expected"));

    assertThat(parameters.integer("a", 0)).isEqualTo(8490);
    assertThat(parameters.number("b", 0)).isEqualTo(2);
    assertThat(parameters.text("b", "")).isEqualTo("2");
    assertThat(parameters.flag("c", false)).isTrue();
    assertThat(parameters.duration("d", Duration.ZERO)).hasSeconds(90);
    assertThat(parameters.choice("e", Direction.BOTH)).isEqualTo(Direction.ABOVE_EXPECTED);
    assertThat(parameters.warnings()).isEmpty();
  }

  @Test
  void nullCountsAsAbsentButIsStillAKey() {
    Parameters parameters = Parameters.of(Collections.singletonMap("a", null));

    assertThat(parameters.number("a", 7)).isEqualTo(7);
    assertThat(parameters.list("a", Scalars::number)).isEmpty();
    assertThat(parameters.section("a").keys()).isEmpty();
    assertThat(parameters.keys()).containsExactly("a");
  }

  @Test
  void loneScalarIsAListOfOne() {
    Parameters parameters = Parameters.of(Map.of("one", 1, "two", List.of(1, "2")));

    assertThat(parameters.list("one", Scalars::integer)).contains(List.of(1));
    assertThat(parameters.list("two", Scalars::integer)).contains(List.of(1, 2));
  }

  @Test
  void wrongShapesAreRefusedByKey() {
    Parameters parameters =
        Parameters.of(Map.of("list", Arrays.asList(1, null), "map", Map.of(), "word", "inf"));

    assertThatThrownBy(() -> parameters.number("list", 0))
        .hasMessage("list has a list where one value belongs");
    assertThatThrownBy(() -> parameters.text("map", ""))
        .hasMessage("map has a map where one value belongs");
    assertThatThrownBy(() -> parameters.list("list", Scalars::number))
        .hasMessage("list must not have empty items");
    assertThatThrownBy(() -> parameters.section("word"))
        .hasMessage("word must be a map of keys and values");
    assertThatThrownBy(() -> parameters.number("word", 0))
        .hasMessage("word must be a finite number, got 'inf'");
  }

  @Test
  void errorKnowsThePathThroughMapsAndLists() {
    List<Parameters> items =
        Parameters.of(Map.of("args", Map.of("seasons", List.of("hod", Map.of("order", -1)))))
            .section("args")
            .sections("seasons", "name");

    assertThat(items.get(0).text("name", "")).isEqualTo("hod");
    assertThatThrownBy(() -> items.get(1).require("order", false, "must be above 0"))
        .hasMessage("args.seasons.1.order must be above 0, got -1")
        .isInstanceOfSatisfying(
            ParameterException.class,
            e -> assertThat(e.path()).containsExactly("args", "seasons", "1", "order"));
  }

  @Test
  void unreadKeysAreReportedAtEveryDepthAndEachWarningOnce() {
    Parameters parameters = Parameters.of(Map.of("old", 1, "args", Map.of("widht", 1, "size", 2)));

    parameters.section("args").number("width", 0);
    parameters.section("args").number("size", 0);
    parameters.warnIfSet("old", "is deprecated");
    parameters.warnIfSet("old", "is deprecated");
    parameters.warnIfSet("absent", "is deprecated");

    assertThat(parameters.warnings())
        .map(Object::toString)
        .containsExactly(
            "old is deprecated", "args.widht is unknown and has no effect; did you mean 'width'?");
  }
}
