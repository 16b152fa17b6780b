package io.tallywatch.app.cloudkitty;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Fields;
import java.util.List;
import java.util.stream.Stream;

/** The rows that a version 2 request asks for. */
record Page(int offset, int limit) {
  private static final int MAX_ROWS = 1_000_000;

  static Page of(Fields query) {
    return new Page(
        query.integer("offset", 0, Integer.MAX_VALUE).orElse(0),
        query.integer("limit", 1, Integer.MAX_VALUE).orElse(100));
  }

  /** Clients send a huge limit to mean "all", so only a page that really is too long is refused. */
  int size(long total) {
    long size = Math.max(0, Math.min(limit, total - offset));
    if (size > MAX_ROWS) {
      throw new ApiException(
          400,
          "this page would hold %d rows, over the limit of %d; lower 'limit' and go on with 'offset'"
              .formatted(size, MAX_ROWS));
    }
    return (int) size;
  }

  <T> List<T> cut(Stream<T> rows) {
    return rows.skip(offset).limit(limit).toList();
  }

  /** Clients page until they meet this. */
  static ApiException nothingFound() {
    return new ApiException(404, "No resource found for provided filters.");
  }
}
