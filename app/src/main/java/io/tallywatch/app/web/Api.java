package io.tallywatch.app.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.app.wire.Router;
import io.tallywatch.console.Version;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The UI's routes for one config and port. */
final class Api {
  private final Scene scene;
  private final Doors doors;
  private final Router watching;
  private final Router costs;

  Api(Scene scene, Scene.@Nullable Rating rating) {
    this.scene = scene;
    doors = new Doors(scene, rating);
    watching = new Router(doors::toWatch, null);
    costs = new Router(doors::toCosts, null);
    OpenApi document = new OpenApi();
    Datasources datasources = new Datasources(scene);
    Operations series = new Operations(watching, document, true);
    new NowRoute(scene).addTo(series.under("Now"));
    new TaskRoutes(scene, datasources).addTo(series.under("Backtests"));
    new QueryRoutes(datasources).addTo(series.under("Queries"));
    new ConfigRoutes(scene, datasources).addTo(series.under("Configs"));
    new ServerRoutes(scene, datasources).addTo(series.under("Server"));
    Operations money = new Operations(costs, document, false);
    if (rating != null) {
      new CostRoutes(rating.costs()).addTo(money.under("Costs"));
    }
    money
        .under("Server")
        .get(
            "/api/v1/session",
            "What the caller may see, and the UI's settings",
            "",
            (call, in) -> session(call, rating));
    costs.get(
        "/openapi.json",
        call -> call.reply(200, document.json(scene.config().server().pathPrefix())));
  }

  Scene scene() {
    return scene;
  }

  Doors doors() {
    return doors;
  }

  void answer(Context request) throws IOException {
    boolean forAll = Call.pathOf(request).matches("/api/v1/(costs/.*|session)|/openapi.json");
    (forAll ? costs : watching).answer(request);
  }

  private void session(Call call, Scene.@Nullable Rating rating) throws IOException {
    ObjectNode session =
        Documents.object()
            .put("version", Version.text())
            .put("watch", doors.mayWatch(call.peer(), call::requestHeader))
            .put("costs", rating != null)
            .put("costs_elsewhere", rating == null && scene.rating() != null)
            .put("project", call.caller().isAdmin() ? null : call.caller().projectId())
            .put("default_state", scene.config().ui().defaultState());
    if (rating != null) {
      session.put("zone", rating.costs().settings().zone().getId().replaceFirst("^Z$", "UTC"));
    }
    call.reply(200, session);
  }
}
