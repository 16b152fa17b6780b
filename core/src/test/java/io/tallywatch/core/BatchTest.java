package io.tallywatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class BatchTest {
  @Property(seed = "1")
  void entriesKeepTheirOwnValuesThroughGrowthAndReuse(
      @ForAll @Size(3) List<@Size(max = 8) List<@IntRange(max = 9) Integer>> rounds) {
    Batch batch = new Batch();
    for (List<Integer> sizes : rounds) {
      batch.clear();
      int next = 0;
      for (int size : sizes) {
        Batch.Entry entry = batch.add(Labels.of("size", "" + size), List.of("a", "b"), size);
        for (int point = 0; point < size; point++, next++) {
          entry.setTime(point, next);
          entry.setValue(0, point, next + 0.25);
          entry.setValue(1, point, next + 0.5);
        }
      }

      assertThat(batch.entryCount()).isEqualTo(sizes.size());
      assertThat(batch.valueCount()).isEqualTo(2 * next);
      assertThat(batch).extracting(Batch.Entry::size).isEqualTo(sizes);
      int expected = 0;
      for (Batch.Entry entry : batch) {
        assertThat(entry.labels().get("size")).isEqualTo("" + entry.size());
        for (int point = 0; point < entry.size(); point++, expected++) {
          assertThat(entry.time(point)).isEqualTo(expected);
          assertThat(entry.value(0, point)).isEqualTo(expected + 0.25);
          assertThat(entry.value(1, point)).isEqualTo(expected + 0.5);
        }
      }
    }
  }
}
