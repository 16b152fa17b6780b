package io.tallywatch.app.http;

import io.tallywatch.engine.JobStatus;
import io.tallywatch.writer.LatestSink;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the routes serve.
 *
 * @param prefix empty, or a path that starts with a slash and does not end in one
 * @param liveJobs gives the state of the periodic jobs
 * @param scores null unless the writer is the one for scraping
 * @param token gives the access token, or null if none is set; asked for each request
 * @param ratingDied whether the period loop was started and has ended
 * @param unready gives the reasons not to be ready, which anyone may read
 * @param metrics the process's own metrics
 */
public record Routes(
    String prefix,
    Supplier<List<JobStatus>> liveJobs,
    @Nullable LatestSink scores,
    Supplier<@Nullable String> token,
    BooleanSupplier ratingDied,
    Supplier<List<String>> unready,
    Exposition metrics) {
  /** Writes Prometheus' text format. */
  @FunctionalInterface
  public interface Exposition {
    void writeTo(OutputStream out) throws IOException;
  }

  public Routes withoutPrefix() {
    return new Routes("", liveJobs, scores, token, ratingDied, unready, metrics);
  }
}
