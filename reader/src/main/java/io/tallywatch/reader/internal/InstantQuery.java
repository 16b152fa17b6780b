package io.tallywatch.reader.internal;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Endpoint;
import io.tallywatch.core.internal.Reply;
import io.tallywatch.core.internal.Urls;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Instant;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import okhttp3.FormBody;
import okhttp3.Request;

/** One instant query, from the request to the last series of a whole reply. */
public final class InstantQuery {
  private static final int RETRIES = 2;
  private static final String PATH = "/api/v1/query";

  private final Consumer<Reply> firstLook;
  private final BiConsumer<Labels, String> receiver;
  private boolean handedOver;
  private boolean inReceiver;

  private InstantQuery(Consumer<Reply> firstLook, BiConsumer<Labels, String> receiver) {
    this.firstLook = firstLook;
    this.receiver = receiver;
  }

  /**
   * Keeps the promises of {@link io.tallywatch.core.VectorSource#query}. A query that the server
   * finds too large or too slow fails as {@code LIMIT_EXCEEDED}.
   */
  public static void ask(
      Endpoint endpoint, String expression, Instant time, BiConsumer<Labels, String> receiver) {
    FormBody form =
        form(expression, time)
            // Otherwise VictoriaMetrics moves a recent time back by its latency offset.
            .add("nocache", "1")
            .add("latency_offset", "1ms")
            .add("deny_partial_response", "1")
            .build();
    Urls urls = endpoint.urls();
    Request request = Forms.request(urls.select(PATH, null), form, !urls.isLoopback()).build();
    new InstantQuery(reply -> {}, receiver).send(endpoint, request);
  }

  /**
   * As {@link #ask}, of Aetos, which takes no POST and refuses any parameter that it does not know.
   *
   * @param firstLook sees each reply before it is read, and may throw
   */
  static void askAetos(
      Endpoint endpoint,
      String token,
      Consumer<Reply> firstLook,
      String expression,
      Instant time,
      BiConsumer<Labels, String> receiver) {
    Request request =
        new Request.Builder()
            .url(Forms.inUrl(endpoint.urls().select(PATH, null), form(expression, time).build()))
            .header(KeystoneSession.TOKEN_HEADER, token)
            .header("Accept-Encoding", "gzip")
            .build();
    new InstantQuery(firstLook, receiver).send(endpoint, request);
  }

  private static FormBody.Builder form(String expression, Instant time) {
    return new FormBody.Builder()
        .add("query", expression)
        .add("time", time.toString().replace("Z", "+00:00"));
  }

  private void send(Endpoint endpoint, Request request) {
    for (int failures = 0; ; failures++) {
      try {
        endpoint.call(request, this::read);
        return;
      } catch (QueryFailures.TooMuch e) {
        throw new TallywatchException(ErrorKind.LIMIT_EXCEEDED, e.getMessage(), e);
      } catch (TallywatchException e) {
        // A second reply would hand series over twice, and a second time-out double the wait.
        if (handedOver
            || !e.kind().isTransient()
            || e.getCause() instanceof SocketTimeoutException
            || failures == RETRIES
            || !endpoint.pause(failures)) {
          throw e;
        }
      }
    }
  }

  private VectorParser.Summary read(Reply reply) throws IOException {
    firstLook.accept(reply);
    if (!reply.isSuccess()) {
      throw QueryFailures.of(reply);
    }
    VectorParser.Summary summary;
    try {
      summary = VectorParser.parse(reply.body(), this::handOver);
    } catch (TallywatchException e) {
      throw inReceiver
          ? e
          : new TallywatchException(e.kind(), reply.url() + " " + e.getMessage(), e);
    }
    String error = summary.error();
    if (error != null) {
      throw QueryFailures.of(reply, error);
    }
    if (!summary.warnings().isEmpty()) {
      throw QueryFailures.doubted(reply, summary.warnings().get(0));
    }
    return summary;
  }

  private void handOver(Labels labels, String value) {
    handedOver = true;
    inReceiver = true;
    receiver.accept(labels, value);
    inReceiver = false;
  }
}
