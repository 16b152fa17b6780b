package io.tallywatch.app.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.util.JavalinException;
import io.tallywatch.console.Address;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.engine.JobStatus;
import io.tallywatch.writer.LatestSink;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.nio.channels.UnresolvedAddressException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves the routes on one address until it is closed. */
public final class WebServer implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("tallywatch.server");
  private static final JsonFactory JSON = new JsonFactory();
  private static final int MAX_REASONS = 20;

  private final Javalin javalin;
  private volatile Routes routes;

  /** Listens with the further routes that {@code api} adds, by HTTPS if {@code tls} is given. */
  public WebServer(
      Address address, Routes routes, Consumer<RoutesConfig> api, @Nullable SSLContext tls) {
    this.routes = routes;
    javalin =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              if (tls != null) {
                config.jetty.addConnector(
                    (server, http) -> Https.connector(server, http, address, tls));
              }
              config.router.contextPath = routes.prefix().isEmpty() ? "/" : routes.prefix();
              config.routes.get("/health", this::health);
              config.routes.get("/ready", this::ready);
              config.routes.get("/metrics", this::metrics);
              config.routes.get("/scores", this::scores);
              api.accept(config.routes);
              config.routes.exception(Exception.class, WebServer::failed);
            });
    try {
      javalin.start(address.host(), address.port());
    } catch (JavalinException e) {
      throw cannotListen(address, e);
    }
    LOG.log(
        Level.INFO,
        "listening on %s://%s%s"
            .formatted(
                tls == null ? "http" : "https",
                new Address(address.host(), javalin.port()),
                routes.prefix()));
  }

  public int port() {
    return javalin.port();
  }

  /** Answers further requests from {@code next}. The prefix stays as it was. */
  public void serve(Routes next) {
    routes = next;
  }

  /**
   * A failing datasource is no reason for a restart, so only work that has ended for good counts.
   */
  private void health(Context request) {
    boolean dead =
        routes.ratingDied().getAsBoolean()
            || routes.liveJobs().get().stream()
                .anyMatch(job -> job.state() == JobStatus.State.FAILED);
    request
        .status(dead ? 503 : 200)
        .contentType("application/json")
        .result(dead ? "{\"status\":\"failed\"}" : "{\"status\":\"ok\"}");
  }

  private void ready(Context request) throws IOException {
    List<String> reasons = routes.unready().get();
    request.status(reasons.isEmpty() ? 200 : 503).contentType("application/json");
    try (JsonGenerator json = JSON.createGenerator(request.outputStream())) {
      json.writeStartObject();
      json.writeStringField("status", reasons.isEmpty() ? "ok" : "not ready");
      if (!reasons.isEmpty()) {
        json.writeFieldName("reasons");
        json.writeArray(reasons.toArray(String[]::new), 0, Math.min(reasons.size(), MAX_REASONS));
      }
      json.writeEndObject();
    }
  }

  private void metrics(Context request) throws IOException {
    request.contentType(LatestSink.CONTENT_TYPE);
    routes.metrics().writeTo(request.outputStream());
  }

  private void scores(Context request) throws IOException {
    // Read once, or a reload could pair the old token with the new scores.
    Routes routes = this.routes;
    InetAddress peer = InetAddress.getByName(request.req().getRemoteAddr());
    Optional<ScoreGuard.Refusal> refusal =
        ScoreGuard.check(routes.token().get(), peer, request::header);
    LatestSink scores = routes.scores();
    if (refusal.isPresent()) {
      request.header("WWW-Authenticate", "Bearer");
      request.status(refusal.get().status()).result(refusal.get().message() + "\n");
    } else if (scores == null) {
      request.status(404).result("scores are served only with writer.class: scrape\n");
    } else {
      request.contentType(LatestSink.CONTENT_TYPE);
      scores.writeTo(request.outputStream());
    }
  }

  private static void failed(Exception failure, Context request) {
    // An I/O failure here is a client that hung up.
    Level level = failure instanceof IOException ? Level.DEBUG : Level.ERROR;
    LOG.log(level, "a request failed: " + failure.getMessage(), failure);
    request.status(500).result("the request failed; see tallywatch's log\n");
  }

  private static TallywatchException cannotListen(Address address, Exception failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new TallywatchException(
        ErrorKind.UNAVAILABLE,
        "cannot listen on %s: %s; choose another address with --listen HOST:PORT"
            .formatted(
                address,
                cause instanceof UnresolvedAddressException ? "unknown host" : cause.getMessage()),
        failure);
  }

  @Override
  public void close() {
    javalin.stop();
  }
}
