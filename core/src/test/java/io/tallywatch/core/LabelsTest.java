package io.tallywatch.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class LabelsTest {
  @Provide
  Arbitrary<Map<String, String>> maps() {
    Arbitrary<String> text =
        Arbitraries.of("a", "B", "_", "\"", "\\", "\n", "\0", "ÿ", "日", "😀")
            .list()
            .ofMaxSize(3)
            .map(parts -> String.join("", parts));
    return Arbitraries.maps(text, text).ofMaxSize(6);
  }

  @Property(seed = "1")
  void keepsEveryLabelThatHasANameAndAValue(@ForAll("maps") Map<String, String> map) {
    Map<String, String> expected = new HashMap<>(map);
    expected.entrySet().removeIf(e -> e.getKey().isEmpty() || e.getValue().isEmpty());

    Labels labels = Labels.of(map);

    assertThat(labels.toMap()).isEqualTo(expected);
    map.keySet().forEach(n -> assertThat(labels.get(n)).isEqualTo(expected.getOrDefault(n, "")));
    assertThat(labels.toString()).doesNotContain("\n", "\0");
  }

  @Property(seed = "1")
  void decodesPairsInAnyOrder(@ForAll("maps") Map<String, String> map) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    map.forEach(
        (name, value) -> {
          out.writeBytes(name.getBytes(UTF_8));
          out.write(Labels.END);
          out.writeBytes(value.getBytes(UTF_8));
          out.write(Labels.END);
        });

    assertThat(Labels.decode(out.toByteArray(), 0, out.size()))
        .isEqualTo(Labels.of(map))
        .hasSameHashCodeAs(Labels.of(map));
  }

  @Property(seed = "1")
  void survivesEncodingAtAnOffset(@ForAll("maps") Map<String, String> map) {
    Labels labels = Labels.of(map);
    byte[] target = new byte[labels.encodedLength() + 5];

    labels.encodeTo(target, 3);

    assertThat(Labels.decode(target, 3, target.length - 2)).isEqualTo(labels);
  }

  @Property(seed = "1")
  void ordersConsistentlyWithEquality(
      @ForAll("maps") Map<String, String> first, @ForAll("maps") Map<String, String> second) {
    Labels a = Labels.of(first);
    Labels b = Labels.of(second);

    assertThat(a.compareTo(b) == 0).isEqualTo(a.toMap().equals(b.toMap())).isEqualTo(a.equals(b));
    assertThat(Integer.signum(a.compareTo(b))).isEqualTo(-Integer.signum(b.compareTo(a)));
  }

  @Property(seed = "1")
  void mergesAndRemovesAsMapsDo(
      @ForAll("maps") Map<String, String> first, @ForAll("maps") Map<String, String> second) {
    Map<String, String> expected = new HashMap<>(Labels.of(first).toMap());
    expected.putAll(Labels.of(second).toMap());

    Labels merged = Labels.of(first).with(Labels.of(second));

    assertThat(merged).isEqualTo(Labels.of(expected));
    for (String name : first.keySet()) {
      expected.remove(name);
      merged = merged.without(name);
      assertThat(merged).isEqualTo(Labels.of(expected));
    }
  }

  @Test
  void printsAsPromQl() {
    assertThat(Labels.of("job", "a\"b", Labels.NAME, "up")).hasToString("up{job=\"a\\\"b\"}");
    assertThat(Labels.of(Labels.NAME, "up")).hasToString("up");
    assertThat(Labels.EMPTY).hasToString("{}");
  }

  @Test
  void refusesANameWithoutAValue() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Labels.of("job"))
        .withMessageContaining("job");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Labels.decode(new byte[] {'a', Labels.END}, 0, 2));
  }
}
