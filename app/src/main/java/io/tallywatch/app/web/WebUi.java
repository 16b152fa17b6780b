package io.tallywatch.app.web;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.app.wire.Router;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the UI's files, and hands its API's requests to the routes of the current config. */
public final class WebUi {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Map<String, String> TYPES =
      Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  /** Nothing comes from outside, and no text can become a script. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private final Supplier<Scene> scenes;
  private final boolean ratingPort;
  private @Nullable Api api;

  private WebUi(Supplier<Scene> scenes, boolean ratingPort) {
    this.scenes = scenes;
    this.ratingPort = ratingPort;
  }

  /** Costs are served only on the port of the rating API, which a firewall may guard. */
  public static void mount(RoutesConfig server, Supplier<Scene> scenes, boolean ratingPort) {
    WebUi ui = new WebUi(scenes, ratingPort);
    server.get("/vmui", ui::page);
    server.get("/vmui/{file}", WebUi::file);
    server.get(
        "/docs",
        request -> request.redirect(request.path().endsWith("/") ? "../vmui/#/api" : "vmui/#/api"));
    server.get("/openapi.json", ui::answer);
    server.get("/presets/*", ui::answer);
    Router.METHODS.forEach(method -> server.addHttpHandler(method, "/api/*", ui::answer));
  }

  /** Built on first use, so that a service that nobody looks at never loads it. */
  private synchronized Api api() {
    Scene scene = scenes.get();
    if (api == null || !api.scene().equals(scene)) {
      api = new Api(scene, ratingPort ? scene.rating() : null);
    }
    return api;
  }

  private void answer(Context request) throws IOException {
    request.header("Cache-Control", "no-store").header("X-Content-Type-Options", "nosniff");
    api().answer(request);
  }

  /** The page holds no data. It goes out with a refusal too, since it has the form to sign in. */
  private void page(Context request) throws IOException {
    if (!request.path().endsWith("/")) {
      request.redirect("vmui/");
      return;
    }
    try {
      Caller unused =
          api()
              .doors()
              .toCosts(InetAddress.getByName(request.req().getRemoteAddr()), request::header);
    } catch (ApiException refusal) {
      request.status(refusal.status());
      refusal.headers().forEach(request::header);
    }
    request.header("Content-Security-Policy", POLICY).header("Referrer-Policy", "no-referrer");
    send(request, "ui/index.html", "text/html");
  }

  private static void file(Context request) {
    String name = request.pathParam("file");
    String type =
        name.matches("\\w[\\w.-]*") ? TYPES.get(name.substring(name.lastIndexOf('.') + 1)) : null;
    if (type == null) {
      request.status(404);
    } else {
      send(request, (name.startsWith("uPlot.") ? UPLOT : "ui/") + name, type);
    }
  }

  private static void send(Context request, String resource, String type) {
    InputStream content = WebUi.class.getResourceAsStream(resource);
    if (content == null) {
      request.status(404);
    } else {
      request.header("Cache-Control", "no-cache").header("X-Content-Type-Options", "nosniff");
      request.contentType(type + "; charset=utf-8").result(content);
    }
  }
}
