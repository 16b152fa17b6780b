package io.tallywatch.app.wire;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.tallywatch.core.TallywatchException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A set of routes. Every request is authenticated, even one that leads nowhere, and every failure
 * gets the error body of its API.
 *
 * <pre>{@code
 * router.get("/v1/info/metrics/{type}", call -> call.reply(200, describe(call.path("type"))));
 * }</pre>
 */
public final class Router {
  private static final System.Logger LOG = System.getLogger("tallywatch.server");
  public static final List<HandlerType> METHODS =
      List.of(
          HandlerType.GET,
          HandlerType.POST,
          HandlerType.PUT,
          HandlerType.PATCH,
          HandlerType.DELETE);

  /** Answers one request. */
  public interface Handler {
    void handle(Call call) throws IOException;
  }

  private final Guard guard;
  private final @Nullable Duration timeout;

  // The first match wins, and this order puts a fixed segment before a {parameter}.
  private final Map<String, Map<HandlerType, Handler>> routes = new TreeMap<>();

  /** A request whose reply has not begun after {@code timeout} gets a 504. */
  public Router(Guard guard, @Nullable Duration timeout) {
    this.timeout = timeout;
    this.guard = guard;
  }

  public void get(String path, Handler handler) {
    add(HandlerType.GET, path, handler);
  }

  public void post(String path, Handler handler) {
    add(HandlerType.POST, path, handler);
  }

  public void put(String path, Handler handler) {
    add(HandlerType.PUT, path, handler);
  }

  public void patch(String path, Handler handler) {
    add(HandlerType.PATCH, path, handler);
  }

  public void delete(String path, Handler handler) {
    add(HandlerType.DELETE, path, handler);
  }

  public void add(HandlerType method, String path, Handler handler) {
    routes.computeIfAbsent(path, unused -> new LinkedHashMap<>()).put(method, handler);
    if (path.startsWith("/v1/rating")) {
      add(method, path.replace("/v1/rating", "/v1/billing"), handler);
    }
  }

  /** Has each request answered by the router of the moment. All must have the same paths. */
  public static void mount(RoutesConfig server, Supplier<Router> current) {
    for (String path : current.get().routes.keySet()) {
      for (HandlerType method : METHODS) {
        mount(server, method, path, current, router -> router.handler(method, path));
      }
    }
    for (HandlerType method : METHODS) {
      mount(server, method, "/v1/*", current, router -> Router::notFound);
      mount(server, method, "/v2/*", current, router -> Router::notFound);
    }
  }

  private static void mount(
      RoutesConfig server,
      HandlerType method,
      String path,
      Supplier<Router> current,
      Function<Router, Handler> handler) {
    server.addHttpHandler(
        method,
        path,
        request -> {
          Router router = current.get();
          router.serve(request, handler.apply(router));
        });
  }

  /** Answers a request without having been mounted. Only a path's last segment may be {id}. */
  public void answer(Context request) throws IOException {
    String path = Call.pathOf(request);
    String route = routes.containsKey(path) ? path : path.replaceFirst("[^/]+$", "{id}");
    serve(request, routes.containsKey(route) ? handler(request.method(), route) : Router::notFound);
  }

  private Handler handler(HandlerType method, String path) {
    Map<HandlerType, Handler> handlers = Objects.requireNonNull(routes.get(path));
    Handler handler = handlers.get(method);
    return handler == null ? notAllowed(handlers) : handler;
  }

  private static Handler notAllowed(Map<HandlerType, Handler> handlers) {
    String allowed =
        handlers.keySet().stream().map(HandlerType::name).collect(Collectors.joining(", "));
    return call -> {
      throw new ApiException(405, "this path takes only " + allowed, Map.of("Allow", allowed));
    };
  }

  private static void notFound(Call call) {
    throw new ApiException(404, "there is nothing at " + ApiException.quote(call.url()));
  }

  private void serve(Context request, Handler handler) throws IOException {
    // Jetty hangs up on a body that was not read, and a client that was not told so would send its
    // next request into the void. Call takes this back once it has the body.
    if (request.req().getContentLengthLong() > 0 || request.header("Transfer-Encoding") != null) {
      request.header("Connection", "close");
    }
    Reply reply = new Reply(request);
    if (timeout != null) {
      reply.expireAfter(timeout);
    }
    try {
      InetAddress peer = InetAddress.getByName(request.req().getRemoteAddr());
      handler.handle(new Call(request, reply, guard.authenticate(peer, request::header)));
    } catch (RuntimeException e) {
      if (reply.claim()) {
        refuse(request, asRefusal(e));
      }
    } finally {
      // The timer must not touch a request that the web server has taken back.
      reply.claim();
    }
  }

  private static ApiException asRefusal(RuntimeException failure) {
    if (failure instanceof ApiException refusal) {
      return refusal;
    }
    if (!(failure instanceof TallywatchException known)) {
      LOG.log(Level.ERROR, "a request failed: " + failure.getMessage(), failure);
      return new ApiException(500, "the request failed; see tallywatch's log");
    }
    return switch (known.kind()) {
      case BAD_INPUT, LIMIT_EXCEEDED -> new ApiException(400, known.getMessage());
      default -> {
        // The message names hosts and files, which are not a tenant's business.
        LOG.log(Level.WARNING, "a request failed: " + known.getMessage());
        yield new ApiException(
            503, "the ledger or another service is unavailable; see tallywatch's log");
      }
    };
  }

  /** Answers with the error body of CloudKitty's version 1 or 2, or else with vmanomaly's. */
  public static void refuse(Context request, ApiException refusal) throws IOException {
    if (request.res().isCommitted()) {
      // Breaks the connection, so that half a reply cannot pass for a whole one.
      request.res().sendError(-1);
      return;
    }
    request.res().resetBuffer();
    Map<String, Object> body = new LinkedHashMap<>();
    String path = Call.pathOf(request);
    if (path.startsWith("/v1")) {
      body.put("faultcode", refusal.status() < 500 ? "Client" : "Server");
      body.put("faultstring", refusal.getMessage());
      body.put("debuginfo", Json.MAPPER.nullNode());
    } else {
      body.put(path.startsWith("/v2") ? "message" : "detail", refusal.getMessage());
    }
    refusal.headers().forEach(request::header);
    Json.send(request, refusal.status(), body);
  }
}
