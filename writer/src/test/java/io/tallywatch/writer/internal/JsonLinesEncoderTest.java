package io.tallywatch.writer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.management.ThreadMXBean;
import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;

class JsonLinesEncoderTest {
  record Line(Map<String, String> metric, List<Double> values, List<Long> timestamps) {}

  private final JsonLinesEncoder encoder = new JsonLinesEncoder();
  private final ObjectMapper json = new ObjectMapper();

  @Provide
  Arbitrary<String> text() {
    return Arbitraries.strings().ascii().withChars("\"\\\n éÿ東").ofMinLength(1).ofMaxLength(30);
  }

  @Property(tries = 1000, seed = "1")
  void jsonParserReadsBackAnyLabelsAndAnyPatternOfGaps(
      @ForAll("text") String name,
      @ForAll("text") String label,
      @ForAll("text") String value,
      @ForAll @Size(max = 30) List<Boolean> present)
      throws IOException {
    Batch batch = new Batch();
    Batch.Entry entry = batch.add(Labels.of(label, value), List.of(name), present.size());
    Line expected =
        new Line(
            new HashMap<>(Map.of(Labels.NAME, name, label, value)),
            new ArrayList<>(),
            new ArrayList<>());
    for (int i = 0; i < present.size(); i++) {
      entry.setTime(i, 70L * i - 100);
      entry.setValue(0, i, present.get(i) ? i / 4.0 : Double.NaN);
      if (present.get(i)) {
        expected.timestamps().add(entry.time(i));
        expected.values().add(i / 4.0);
      }
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    encoder.encode(batch, out);

    assertThat(json.readerFor(Line.class).<Line>readValues(out.toByteArray()).readAll())
        .isEqualTo(present.contains(true) ? List.of(expected) : List.of());
  }

  @Example
  void allocatesNothingPerPointOrSeries() throws IOException {
    Batch batch = new Batch();
    List<String> names = List.of("a");
    for (int series = 0; series < 10_000; series++) {
      Batch.Entry entry = batch.add(Labels.of("i", "n" + series), names, 1);
      entry.setTime(0, 1_700_000_000_000L);
      entry.setValue(0, 0, Math.scalb(Math.PI, series % 2000 - 1070));
    }
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    OutputStream out = OutputStream.nullOutputStream();
    encoder.encode(batch, out);

    long before = threads.getCurrentThreadAllocatedBytes();
    encoder.encode(batch, out);

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(batch.valueCount());
  }
}
