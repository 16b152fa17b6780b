package io.tallywatch.writer;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Endpoint;
import io.tallywatch.core.internal.Reply;
import io.tallywatch.writer.internal.JsonLinesEncoder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okio.BufferedSink;

/**
 * Writes to VictoriaMetrics' {@code /api/v1/import}, one request for each batch. Thread-safe.
 *
 * <pre>{@code
 * try (Sink sink = new ImportSink("http://localhost:8428")) {
 *   sink.write(batch);
 * }
 * }</pre>
 *
 * <p>If some points lie outside the server's retention, the others are still stored, and {@link
 * io.tallywatch.core.PointsRefusedException} gives the count.
 */
public final class ImportSink implements Sink {
  private static final MediaType JSON = MediaType.get("application/json");

  private final Pool<JsonLinesEncoder> encoders = new Pool<>(JsonLinesEncoder::new);
  private final Endpoint endpoint;
  private final SilentDrops drops;
  private final HttpUrl url;
  private final int retries;
  private final boolean gzip;

  public ImportSink(String url) {
    this(PushSettings.of(Connection.to(url)));
  }

  public ImportSink(PushSettings settings) {
    endpoint = new Endpoint(settings.connection());
    drops = new SilentDrops(endpoint);
    url = endpoint.urls().insert(Objects.requireNonNullElse(settings.path(), "/api/v1/import"));
    retries = settings.retries();
    gzip = settings.compression() == PushSettings.Compression.GZIP;
  }

  @Override
  public void write(Batch batch) {
    if (Batches.hasFiniteValue(batch)) {
      encoders.lend(encoder -> send(batch, encoder));
    }
  }

  private void send(Batch batch, JsonLinesEncoder encoder) {
    Request.Builder builder = new Request.Builder().url(url).post(new Body(batch, encoder));
    if (gzip) {
      builder.header("Content-Encoding", "gzip");
    }
    Request request = builder.build();
    endpoint.retry(retries, () -> endpoint.call(request, ImportSink::accept));
    drops.check(batch, encoder.mostLabels(), encoder.longestLabelValue());
  }

  private static int accept(Reply reply) throws IOException {
    if (reply.status() == 404) {
      throw new TallywatchException(
          ErrorKind.WRONG_ENDPOINT,
          reply.url()
              + " answered 404. Prometheus has no import API: give the writer `class: prometheus`"
              + " (remote write) or `class: scrape`. For VictoriaMetrics, check the URL");
    }
    return Receipts.require(reply);
  }

  @Override
  public void close() {
    endpoint.close();
  }

  @Override
  public String toString() {
    return "import API at " + endpoint;
  }

  /** Encodes while it sends: as text, a batch of one-point series would take 50 MB. */
  private final class Body extends RequestBody {
    private final Batch batch;
    private final JsonLinesEncoder encoder;

    Body(Batch batch, JsonLinesEncoder encoder) {
      this.batch = batch;
      this.encoder = encoder;
    }

    @Override
    public MediaType contentType() {
      return JSON;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      if (gzip) {
        try (OutputStream out = new FastGzip(sink.outputStream())) {
          encoder.encode(batch, out);
        }
      } else {
        encoder.encode(batch, sink.outputStream());
      }
    }
  }
}
