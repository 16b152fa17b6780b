package io.tallywatch.writer;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Endpoint;
import io.tallywatch.core.internal.Reply;
import io.tallywatch.writer.Delivery.Verdict;
import io.tallywatch.writer.internal.RemoteWriteEncoder;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/**
 * Writes by Prometheus remote write 1.0, which VictoriaMetrics takes too. Thread-safe.
 *
 * <pre>{@code
 * try (Sink sink = new RemoteWriteSink("http://localhost:9090")) {
 *   sink.write(batch);
 * }
 * }</pre>
 *
 * <p>If the server refuses some points, or some lie in the future, the others are still delivered,
 * and {@link io.tallywatch.core.PointsRefusedException} gives the count.
 */
public final class RemoteWriteSink implements Sink {
  private static final MediaType PROTOBUF = MediaType.get("application/x-protobuf");

  private final Pool<RemoteWriteEncoder> encoders = new Pool<>(RemoteWriteEncoder::new);
  private final AtomicBoolean warned = new AtomicBoolean();
  private final Endpoint endpoint;
  private final HttpUrl url;
  private final int retries;

  public RemoteWriteSink(String url) {
    this(PushSettings.of(Connection.to(url)));
  }

  public RemoteWriteSink(PushSettings settings) {
    endpoint = new Endpoint(settings.connection());
    url = endpoint.urls().insert(Objects.requireNonNullElse(settings.path(), "/api/v1/write"));
    retries = settings.retries();
    if (settings.compression() == PushSettings.Compression.GZIP) {
      System.getLogger("tallywatch.config")
          .log(Level.WARNING, "compression has no effect on remote write, which is always Snappy");
    }
  }

  @Override
  public void write(Batch batch) {
    encoders.lend(
        encoder -> {
          new Delivery(batch, encoder, this::send).run(System.currentTimeMillis());
          warnOnce(encoder.oddName());
        });
  }

  /** Renaming the label would harm the servers that take it. */
  private void warnOnce(@Nullable String oddName) {
    if (oddName != null && !warned.getAndSet(true)) {
      System.getLogger("tallywatch.writer")
          .log(
              Level.WARNING,
              "if %s is Prometheus 2, it drops series with a label such as %s and says nothing; rename the label in the query"
                  .formatted(endpoint, Labels.of(oddName, "...")));
    }
  }

  private Verdict send(ByteBuffer body) {
    Request request =
        new Request.Builder()
            .url(url)
            .header("Content-Encoding", "snappy")
            .header("X-Prometheus-Remote-Write-Version", "0.1.0")
            .post(new Body(body))
            .build();
    return endpoint.retry(retries, () -> endpoint.call(request, RemoteWriteSink::judge));
  }

  private static Verdict judge(Reply reply) throws IOException {
    if (reply.isSuccess()) {
      Receipts.require(reply);
      return Verdict.STORED;
    }
    if (reply.status() == 404) {
      throw new TallywatchException(
          ErrorKind.WRONG_ENDPOINT,
          reply.url()
              + " answered 404; start Prometheus with --web.enable-remote-write-receiver, or give"
              + " the writer `class: scrape`, or check the URL");
    }
    TallywatchException failure = reply.failure();
    String words = reply.text();
    boolean tooOld = words.contains("too old sample") || words.contains("out of bounds");
    boolean refused =
        reply.status() == 400
            ? failure.kind() != ErrorKind.WRONG_ENDPOINT
            : reply.status() == 500 && tooOld;
    if (!refused) {
      throw failure;
    }
    return new Verdict(
        false, tooOld, "%s refused them (%s)".formatted(reply.url(), reply.quote(words)));
  }

  @Override
  public void close() {
    endpoint.close();
  }

  @Override
  public String toString() {
    return "remote write to " + endpoint;
  }

  /** Written in pieces that fit Okio's pool; given all at once, it would allocate a copy. */
  private static final class Body extends RequestBody {
    private static final int PIECE_BYTES = 32 * 1024;

    private final ByteBuffer bytes;

    Body(ByteBuffer bytes) {
      this.bytes = bytes;
    }

    @Override
    public MediaType contentType() {
      return PROTOBUF;
    }

    @Override
    public long contentLength() {
      return bytes.limit();
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      for (int at = 0; at < bytes.limit(); at += PIECE_BYTES) {
        sink.write(bytes.slice(at, Math.min(PIECE_BYTES, bytes.limit() - at)));
      }
    }
  }
}
