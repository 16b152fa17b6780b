package io.tallywatch.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DenseMapTest {
  /** Four keys share each hash. */
  private record Key(int id) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key that && id == that.id;
    }

    @Override
    public int hashCode() {
      return id / 4;
    }
  }

  @Property(seed = "1")
  void itAnswersAsAHashMapDoes(@ForAll long seed) {
    Random random = new Random(seed);
    int range = 1 + random.nextInt(300);
    DenseMap<Key, Integer> dense = new DenseMap<>();
    Map<Key, Integer> plain = new HashMap<>();
    for (int value = 0; value < 2_000; value++) {
      Key key = new Key(random.nextInt(range));
      int dice = random.nextInt(1_000);
      if (dice < 450) {
        assertThat(dense.putIfAbsent(key, value)).isEqualTo(plain.putIfAbsent(key, value));
      } else if (dice < 700) {
        dense.remove(key);
        plain.remove(key);
      } else if (dice < 705) {
        Predicate<Integer> gone = one -> one % 3 == dice % 3;
        List<Integer> expected = dense.values().stream().filter(gone).toList();
        assertThat(dense.removeIf(gone)).isEqualTo(expected);
        plain.values().removeIf(gone);
      } else if (dice == 705) {
        dense.clear();
        plain.clear();
      }
      assertThat(dense.get(key)).isEqualTo(plain.get(key));
    }

    assertThat(dense.values()).containsExactlyInAnyOrderElementsOf(plain.values());
  }
}
