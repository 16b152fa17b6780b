package io.tallywatch.reader.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Reply;
import java.io.IOException;
import java.util.regex.Pattern;

/** Tells the refusals that a shorter range may cure from the others. */
public final class QueryFailures {
  private static final Pattern LIMIT =
      Pattern.compile(
          "too many points|exceeded maximum resolution|too many samples|not enough memory"
              + "|timeseries exceeds|query time range exceeds the limit"
              + "|requires more than \\d+MB of memory"
              + "|-search\\.max(SamplesPer|ResponseSeries|UniqueTimeseries|MemoryPerQuery|QueryTimeRange)");
  private static final Pattern TIME_OUT =
      Pattern.compile("timeout exceeded|deadline exceeded|query timed out|couldn't be executed in");

  private QueryFailures() {}

  /** The server found the request too large or too slow. */
  public static final class TooMuch extends TallywatchException {
    private static final long serialVersionUID = 1L;

    private TooMuch(ErrorKind kind, String message) {
      super(kind, message);
    }
  }

  /** For a reply whose status is not 2xx. */
  public static TallywatchException of(Reply reply) throws IOException {
    return of(reply, errorIn(reply.text()));
  }

  public static TallywatchException of(Reply reply, String words) {
    TallywatchException plain =
        reply.isSuccess()
            ? new TallywatchException(
                ErrorKind.BAD_QUERY,
                "%s reported an error (%s)".formatted(reply.url(), reply.quote(words)))
            : reply.failure(words);
    if (plain.kind() != ErrorKind.BAD_QUERY && plain.kind() != ErrorKind.UNAVAILABLE) {
      return plain;
    }
    // Its status is 503, but no retry helps.
    if (words.contains("-denyQueriesOutsideRetention")) {
      return new TallywatchException(
          ErrorKind.BAD_QUERY,
          "%s refuses times before its retention (%s); shorten fit_window, or read a later range"
              .formatted(reply.url(), reply.quote(words)));
    }
    if (LIMIT.matcher(words).find()) {
      return new TooMuch(
          ErrorKind.LIMIT_EXCEEDED,
          "%s refuses even one step (%s); narrow or aggregate the query, or raise the server's limit"
              .formatted(reply.url(), reply.quote(words)));
    }
    if (TIME_OUT.matcher(words).find() || reply.status() == 504) {
      return new TooMuch(
          ErrorKind.UNAVAILABLE,
          "%s times out even on one step (%s); narrow the query, or raise the server's time limit"
              .formatted(reply.url(), reply.status() == 504 ? "status 504" : reply.quote(words)));
    }
    return plain;
  }

  /** For a reply that came with a warning, where only a whole result will do. */
  public static TallywatchException doubted(Reply reply, String warning) {
    return new TallywatchException(
        ErrorKind.BAD_REPLY,
        "%s warns that its reply may not be whole (%s); check the server and its stores"
            .formatted(reply.url(), reply.quote(warning)));
  }

  /** The {@code error} field of the API's JSON; proxies answer in plain text. */
  private static String errorIn(String body) throws IOException {
    try (JsonParser json = new JsonFactory().createParser(body)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.VALUE_STRING && "error".equals(json.currentName())) {
          return json.getText();
        }
      }
      return body;
    } catch (JsonProcessingException e) {
      return body;
    }
  }
}
