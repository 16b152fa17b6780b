package io.tallywatch.app.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import io.javalin.http.Context;
import io.tallywatch.models.internal.Scalars;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The reply to one request. It belongs to the handler if that begins it before the deadline, and is
 * a 504 otherwise: a query that hangs in the database cannot be interrupted, so a timer answers.
 */
final class Reply {
  private static final System.Logger LOG = System.getLogger("tallywatch.server");

  /** Ends a handler whose client has had its answer. */
  static final class TooLate extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Context request;
  private final CompletableFuture<Boolean> timer = new CompletableFuture<>();
  private boolean begun;
  private boolean late;

  Reply(Context request) {
    this.request = request;
  }

  void expireAfter(Duration timeout) {
    var unused =
        timer
            .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionallyAsync(passed -> expire(timeout));
  }

  synchronized void edit(Consumer<Context> change) {
    if (late) {
      throw new TooLate();
    }
    change.accept(request);
  }

  /** Takes the reply from the timer for good, unless that has answered. */
  synchronized boolean claim() {
    begun = true;
    timer.complete(true);
    return !late;
  }

  /** The deadline holds until the body has something to send. */
  void send(int status, Json.Body body) throws IOException {
    // Not closed after a failure: that would complete the document and send it.
    JsonGenerator json = Json.MAPPER.createGenerator(new Body(status));
    body.writeTo(json);
    json.close();
  }

  private synchronized boolean expire(Duration timeout) {
    if (begun) {
      return false;
    }
    late = true;
    String limit = "api_timeout, " + Scalars.format(timeout);
    LOG.log(Level.WARNING, "%s %s is past %s".formatted(request.method(), request.path(), limit));
    // The connection can take no other request until the handler has ended.
    request.header("Connection", "close");
    String message = "there was no answer within %s; a change may still take effect, so check";
    try {
      Router.refuse(request, new ApiException(504, message.formatted(limit)));
    } catch (IOException e) {
      LOG.log(Level.DEBUG, "the client has hung up", e);
    }
    return true;
  }

  private final class Body extends OutputStream {
    private final int status;
    private @Nullable OutputStream out;

    Body(int status) {
      this.status = status;
    }

    private OutputStream open() throws IOException {
      if (out == null) {
        if (!claim()) {
          throw new TooLate();
        }
        out = request.status(status).contentType("application/json").res().getOutputStream();
      }
      return out;
    }

    @Override
    public void write(int b) throws IOException {
      open().write(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      open().write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      open().close();
    }
  }
}
