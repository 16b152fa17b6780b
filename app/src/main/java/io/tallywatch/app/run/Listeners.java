package io.tallywatch.app.run;

import io.javalin.config.RoutesConfig;
import io.tallywatch.app.http.Routes;
import io.tallywatch.app.http.WebServer;
import io.tallywatch.app.web.Scene;
import io.tallywatch.app.web.WebUi;
import io.tallywatch.config.ServerSettings;
import io.tallywatch.console.Address;
import io.tallywatch.console.Failures;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The web servers of one run. With none, no class of the web server is loaded. */
final class Listeners implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("tallywatch.server");

  /** What one config serves, and where. */
  record Site(List<Port> ports, Routes routes, @Nullable RatingService rating, Scene scene) {}

  private final List<Listener> open = new ArrayList<>();

  /**
   * Moves to another site, or throws and stays at the old one. A port that both have goes on
   * listening, and one that only the old has never serves under the new one's access rules.
   *
   * @param rest runs once the new ports are open and before the old close; if it throws, so does
   *     this
   */
  void serve(Site site, Runnable rest) {
    List<Listener> leaving = open.stream().filter(old -> !site.ports.contains(old.port)).toList();
    List<Listener> started = new ArrayList<>();
    List<Listener> displaced = new ArrayList<>();
    try {
      for (Port port : site.ports) {
        if (open.stream().noneMatch(old -> old.port.equals(port))) {
          int number = number(port, leaving);
          for (Listener old : leaving) {
            if (old.number == number && open.remove(old)) {
              old.server.close();
              displaced.add(old);
            }
          }
          started.add(new Listener(port, number, site));
        }
      }
      rest.run();
    } catch (RuntimeException | Error e) {
      started.forEach(listener -> listener.server.close());
      displaced.forEach(this::restart);
      throw e;
    }
    leaving.stream().filter(open::contains).forEach(old -> old.server.close());
    open.removeAll(leaving);
    open.forEach(kept -> kept.serve(site));
    open.addAll(started);
  }

  /** An address with port 0 keeps the number that it was given. */
  private static int number(Port port, List<Listener> leaving) {
    return leaving.stream()
        .filter(old -> old.port.address().equals(port.address()))
        .mapToInt(old -> old.number)
        .findFirst()
        .orElse(port.address().port());
  }

  private void restart(Listener old) {
    try {
      open.add(new Listener(old.port, old.number, old.site));
    } catch (RuntimeException e) {
      LOG.log(Level.ERROR, Failures.describe(e), e);
    }
  }

  /** The number that a scrape would use: that of {@code pull} if it is open, else the first. */
  OptionalInt scrapedPort(ServerSettings.@Nullable Address pull) {
    return IntStream.concat(
            open.stream()
                .filter(listener -> pull != null && listener.port.address().port() == pull.port())
                .mapToInt(listener -> listener.number),
            open.stream().mapToInt(listener -> listener.number))
        .findFirst();
  }

  @Override
  public void close() {
    open.forEach(listener -> listener.server.close());
    open.clear();
  }

  private static final class Listener {
    final Port port;
    final WebServer server;
    final int number;
    private volatile Site site;

    Listener(Port port, int wantedNumber, Site first) {
      this.port = port;
      site = first;
      Address address = new Address(port.address().host(), wantedNumber);
      server = new WebServer(address, routes(port, first), this::mount, port.tls());
      number = server.port();
    }

    private void mount(RoutesConfig routes) {
      if (port.api()) {
        RatingService.mount(routes, () -> Objects.requireNonNull(site.rating()));
      } else {
        routes.get("/", request -> request.redirect("vmui/"));
      }
      WebUi.mount(routes, () -> site.scene(), port.api());
    }

    void serve(Site next) {
      site = next;
      server.serve(routes(port, next));
    }

    private static Routes routes(Port port, Site site) {
      return port.prefix().isEmpty() ? site.routes.withoutPrefix() : site.routes;
    }
  }
}
