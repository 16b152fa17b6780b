package io.tallywatch.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.explore.Yamls;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Shipped;
import io.tallywatch.config.Config;
import io.tallywatch.console.Version;
import io.tallywatch.console.Words;
import io.tallywatch.core.Query;
import io.tallywatch.engine.Input;
import io.tallywatch.engine.JobStatus;
import io.tallywatch.engine.Schedule;
import io.tallywatch.engine.Watch;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.internal.Scalars;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What the service runs, and the files that come with it. */
final class ServerRoutes {
  /** vmanomaly's names for its preset's files, and ours. */
  private static final Map<String, String> PRESETS =
      new TreeMap<>(
          Map.of(
              "dashboard.json", "dashboards/scores.json",
              "vmanomaly_alerts.yml", "alerts/anomalies.yaml",
              "awesome_alerts.yml", "alerts/hosts.yaml"));

  private final Scene scene;
  private final Config config;
  private final Datasources datasources;

  ServerRoutes(Scene scene, Datasources datasources) {
    this.scene = scene;
    this.datasources = datasources;
    config = scene.config();
  }

  void addTo(Operations api) {
    api.get(
        "/api/v1/server/buildinfo",
        "The release's version",
        "",
        (call, in) -> call.reply(200, Map.of("vmanomaly", Version.text(), "vmui", Version.text())));
    api.get(
        "/api/v1/server/queries",
        "The running queries, by alias",
        "",
        (call, in) -> call.reply(200, queries()));
    api.get(
        "/api/v1/server/models",
        "The running models, with their queries",
        "",
        (call, in) -> call.reply(200, Map.of("models", models())));
    api.get(
        "/api/v1/server/datasource",
        "The datasources that requests may name",
        "",
        (call, in) -> call.reply(200, datasource()));
    api.get(
        "/api/v1/compatibility",
        "Whether the stored state suits this release",
        "version_to",
        this::compatibility);
    PRESETS.forEach(
        (name, file) ->
            api.get(
                "/presets/" + name,
                "The file deploy/" + file,
                "",
                (call, in) ->
                    call.replyText(
                        name.endsWith("json") ? "application/json" : "application/yaml",
                        Shipped.read(file))));
  }

  private Map<String, String> queries() {
    Map<String, String> queries = new TreeMap<>();
    config
        .watches()
        .forEach(
            watch ->
                watch
                    .inputs()
                    .forEach(input -> queries.put(input.query().alias(), input.query().expr())));
    return queries;
  }

  private ObjectNode models() {
    JsonNode written = Yamls.of(config);
    ObjectNode models = Documents.object();
    for (Watch watch : config.watches()) {
      boolean joint =
          watch.model() instanceof GroupModel group && group.kind() == GroupModel.Kind.JOINT;
      JsonNode keys =
          written.has("models")
              ? written.path("models").path(watch.modelAlias())
              : written.path("model");
      ObjectNode model =
          models
              .withObjectProperty(watch.modelAlias())
              .put("is_online", watch.model().lifecycle() != Lifecycle.OFFLINE)
              .put("is_multivariate", joint)
              .put("is_ui_selectable", !joint);
      model.set("model_configuration", keys.isObject() ? keys : Documents.object());
      if (watch.schedule() instanceof Schedule.Periodic live) {
        model
            .put("fit_window", Scalars.format(live.fitWindow()))
            .put("fit_every", Scalars.format(live.fitEvery()));
      }
      for (Input input : watch.inputs()) {
        Query query = input.query();
        ObjectNode json = model.withObjectProperty("queries").putObject(query.alias());
        if (written.path("reader").has("data_range") && !keys.has("data_range")) {
          json.set("data_range", written.path("reader").path("data_range"));
        }
        if (written.path("reader").path("queries").path(query.alias()) instanceof ObjectNode own) {
          json.setAll(own);
        }
        json.put("expr", query.expr())
            .put("step", Scalars.format(query.step()))
            .put("tz", input.zone().getId().replaceFirst("^Z$", "UTC"))
            .put("offset", Scalars.format(input.offset()))
            .put("tenant_id", query.tenant());
      }
    }
    return models;
  }

  private ObjectNode datasource() {
    Optional<Datasources.Datasource> first = datasources.all().stream().findFirst();
    ObjectNode json =
        Documents.object()
            .put("datasource_url", first.map(Datasources.Datasource::url).orElse(null))
            .put("datasource_type", first.map(Datasources.Datasource::type).orElse(null));
    json.putArray("datasources");
    datasources
        .all()
        .forEach(
            one ->
                json.withArrayProperty("datasources")
                    .addObject()
                    .put("url", one.url())
                    .put("type", one.type())
                    .set("tenants", Documents.of(one.tenants())));
    return json;
  }

  private void compatibility(Call call, Fields in) throws IOException {
    if (in.text("version_to").filter(version -> !version.equals(Version.text())).isPresent()) {
      throw in.invalid(
          "version_to",
          "can only be this release, %s; every later one opens its state"
              .formatted(Version.text()));
    }
    List<JobStatus> jobs = scene.jobs().get();
    long setAside = jobs.stream().mapToLong(job -> job.checkpoints().setAside()).sum();
    ObjectNode json = Documents.object().put("runtime_version", Version.text());
    json.putObject("global_check")
        .put(
            "has_state",
            setAside > 0 || jobs.stream().anyMatch(job -> job.checkpoints().savedAt() != null))
        .put("is_compatible", setAside == 0)
        .put(
            "reason",
            setAside == 0
                ? null
                : Words.count(setAside, "checkpoint") + " could not be used; the log says why")
        .put("drop_everything", false);
    call.reply(200, json);
  }
}
