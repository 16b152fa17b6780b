package io.tallywatch.app.web;

import io.javalin.http.HandlerType;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.models.ParameterException;
import io.tallywatch.models.internal.Scalars;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds each route to a router and to the OpenAPI document at once, so that the two agree. */
final class Operations {
  /** Answers a request, given its parameters or its body's members. */
  interface Handler {
    void handle(Call call, Fields in) throws IOException;
  }

  /** Stands for a body with any members. */
  static final String ANY = "*";

  private final Router router;
  private final OpenApi document;
  private final boolean frank;
  private final String tag;

  /** {@code frank} says whether callers may read why another server failed. */
  Operations(Router router, OpenApi document, boolean frank) {
    this(router, document, frank, "");
  }

  private Operations(Router router, OpenApi document, boolean frank, String tag) {
    this.router = router;
    this.document = document;
    this.frank = frank;
    this.tag = tag;
  }

  Operations under(String tag) {
    return new Operations(router, document, frank, tag);
  }

  /** {@code names} has the parameters, with spaces between and a {@code !} after required ones. */
  void get(String path, String summary, String names, Handler handler) {
    add(HandlerType.GET, path, summary, names, handler);
  }

  void post(String path, String summary, String names, Handler handler) {
    add(HandlerType.POST, path, summary, names, handler);
  }

  void delete(String path, String summary, Handler handler) {
    add(HandlerType.DELETE, path, summary, "", handler);
  }

  private void add(HandlerType method, String path, String summary, String names, Handler handler) {
    List<String> declared =
        Stream.of(names.split(" ")).filter(name -> !name.isEmpty() && !name.equals(ANY)).toList();
    document.add(tag, method, path, summary, declared);
    String[] known = declared.stream().map(name -> name.replace("!", "")).toArray(String[]::new);
    router.add(
        method,
        path,
        call -> {
          try {
            handler.handle(
                call,
                !method.equals(HandlerType.POST)
                    ? call.query(known)
                    : names.equals(ANY) ? call.anyBody() : call.body(known));
          } catch (ParameterException e) {
            throw new ApiException(422, String.valueOf(e.getMessage()));
          } catch (TallywatchException e) {
            throw refusal(e);
          }
        });
  }

  private RuntimeException refusal(TallywatchException failure) {
    if (!frank) {
      return failure;
    }
    return new ApiException(
        switch (failure.kind()) {
          case BAD_CONFIG, BAD_INPUT, BAD_QUERY, LIMIT_EXCEEDED -> 422;
          default -> 502;
        },
        failure.getMessage());
  }

  /** A duration of a second or more. */
  static Optional<Duration> duration(Fields in, String name) {
    try {
      Optional<Duration> length =
          in.text(name)
              .filter(text -> !text.isEmpty())
              .map(text -> Scalars.duration(text.matches("[\\d.]+") ? text + "s" : text));
      if (length.filter(known -> known.toSeconds() < 1 || known.toDays() > 36_500).isPresent()) {
        throw in.invalid(name, "must be from 1s to 100y");
      }
      return length;
    } catch (IllegalArgumentException e) {
      throw in.invalid(name, String.valueOf(e.getMessage()));
    }
  }
}
