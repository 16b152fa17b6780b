package io.tallywatch.app.demo;

import io.tallywatch.console.Failures;
import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TimeRange;
import io.tallywatch.writer.FileSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The sample cloud as files, for a real server. */
record SampleFiles(Path data, Path config) {
  static SampleFiles write(SampleCloud cloud, String url, Path folder) {
    Path data = folder.resolve("metrics.jsonl");
    Path config = folder.resolve("tallywatch.yaml");
    if (Files.exists(data) || Files.exists(config)) {
      throw Failures.usage(
          "%s holds metrics.jsonl or tallywatch.yaml already; name another folder"
              .formatted(folder));
    }
    try {
      Files.createDirectories(folder);
      Files.writeString(config, cloud.config(url));
    } catch (IOException e) {
      throw Failures.usage("cannot write --out %s: %s".formatted(folder, Failures.reason(e)));
    }
    try (Sink sink = new FileSink(data)) {
      cloud
          .metrics()
          .forEach(
              metric ->
                  sink.write(
                      batch(
                          metric.over(
                              TimeRange.of(cloud.span().begin(), cloud.now),
                              SampleCloud.STEP.toMillis()))));
    }
    return new SampleFiles(data, config);
  }

  private static Batch batch(Series series) {
    Batch batch = new Batch();
    Batch.Entry entry =
        batch.add(
            series.labels().without(Labels.NAME),
            List.of(series.labels().get(Labels.NAME)),
            series.size());
    for (int i = 0; i < series.size(); i++) {
      entry.setTime(i, series.time(i));
      entry.setValue(0, i, series.value(i));
    }
    return batch;
  }
}
