package io.tallywatch.writer;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Reply;
import java.io.IOException;

/** Tells a server that took a write from one that merely answered. */
final class Receipts {
  private Receipts() {}

  /** Returns the status, or throws. */
  static int require(Reply reply) throws IOException {
    int status = reply.requireSuccess();
    if (reply.header("Content-Type").startsWith("text/html") && !reply.text().isBlank()) {
      throw new TallywatchException(
          ErrorKind.WRONG_ENDPOINT,
          reply.url()
              + " answered a write with a web page, perhaps a login form; check the URL and the"
              + " credentials");
    }
    return status;
  }
}
