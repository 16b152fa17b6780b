package io.tallywatch.app.web;

import static java.math.BigDecimal.ONE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.explore.Ask;
import io.tallywatch.app.explore.Autotune;
import io.tallywatch.app.explore.ModelSpec;
import io.tallywatch.app.explore.Scores;
import io.tallywatch.app.explore.Tasks.Task;
import io.tallywatch.app.explore.Trial;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.app.wire.Fields;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** Backtests and searches for a model's setting, which run in the background. */
final class TaskRoutes {
  private static final String BACKTESTS = "/api/v1/anomaly_detection/tasks";
  private static final String SEARCHES = "/api/v1/autotune/tasks";
  private static final Duration DAY = Duration.ofDays(1);

  private final Scene scene;
  private final Datasources datasources;
  private final int most;

  TaskRoutes(Scene scene, Datasources datasources) {
    this.scene = scene;
    this.datasources = datasources;
    most = scene.config().ui().maxTasks();
  }

  void addTo(Operations api) {
    api.post(
        BACKTESTS,
        "Starts a backtest",
        "query! step start_infer_s end_infer_s fit_window fit_every infer_every exact anomaly_threshold model_spec match "
            + Datasources.PARAMETERS,
        this::startBacktest);
    api.get(BACKTESTS, "Lists backtests, the newest first", "limit status", this::list);
    api.get(
        BACKTESTS + "/{id}",
        "A backtest's progress, then a page of its series, ranked and thinned",
        "offset limit sort search threshold points",
        (call, in) -> show(call, BACKTESTS, result -> ScorePages.page((Scores) result, in)));
    api.delete(BACKTESTS + "/{id}", "Cancels a backtest", (call, in) -> cancel(call, BACKTESTS));
    api.get("/api/v1/anomaly_detection/limits", "How many more tasks may start", "", this::limits);
    api.post(
        SEARCHES,
        "Starts a search for one setting of a model that suits all of a query's series",
        "query! tuned_class_name! step start end anomaly_percentage limit optimization_params frozen_params "
            + Datasources.PARAMETERS,
        this::startSearch);
    api.get(
        SEARCHES + "/{id}",
        "A search's progress, then its setting",
        "",
        (call, in) -> show(call, SEARCHES, result -> tuned((Autotune.Tuned) result)));
    api.delete(SEARCHES + "/{id}", "Cancels a search", (call, in) -> cancel(call, SEARCHES));
  }

  private void startBacktest(Call call, Fields in) throws IOException {
    ModelSpec model =
        ModelSpec.of(in.document("model_spec").orElseGet(Documents::object), scene.models());
    Trial trial =
        new Trial(
            datasources.ask(call, in, "start_infer_s", "end_infer_s"),
            model.settings(),
            Operations.duration(in, "fit_window").orElse(DAY),
            Operations.duration(in, "fit_every").orElse(DAY),
            in.decimal("anomaly_threshold").orElse(ONE).doubleValue());
    start(call, BACKTESTS, trial::run, model.warnings());
  }

  private void startSearch(Call call, Fields in) throws IOException {
    ObjectNode search = in.document("optimization_params").orElseGet(Documents::object);
    search.putIfAbsent("anomaly_percentage", search.numberNode(0.01));
    in.decimal("anomaly_percentage").ifPresent(share -> search.put("anomaly_percentage", share));
    in.document("frozen_params").ifPresent(frozen -> search.set("frozen_params", frozen));
    Autotune tuner = new Autotune(scene.models(), in.requiredText("tuned_class_name"), search);
    Ask ask = datasources.ask(call, in, "start", "end");
    int limit = in.integer("limit", 1, 1000).orElse(100);
    start(call, SEARCHES, progress -> tuner.run(ask, limit, progress), tuner.warnings());
  }

  private void start(
      Call call, String kind, Function<DoubleConsumer, Object> work, List<String> warnings)
      throws IOException {
    Task task =
        scene
            .tasks()
            .start(kind, most, work)
            .orElseThrow(
                () ->
                    new ApiException(
                        429,
                        "%d tasks are running; wait, cancel one, or raise server.max_concurrent_tasks"
                            .formatted(most),
                        Map.of("Retry-After", "2")));
    call.reply(200, describe(task).set("warnings", Documents.of(warnings)));
  }

  private void list(Call call, Fields in) throws IOException {
    Optional<String> status = in.text("status");
    List<ObjectNode> tasks =
        scene.tasks().all(BACKTESTS).stream()
            .filter(task -> status.map(task.status()::equals).orElse(true))
            .limit(in.integer("limit", 1, 1000).orElse(20))
            .map(TaskRoutes::describe)
            .toList();
    call.reply(200, Map.of("tasks", tasks));
  }

  private void show(Call call, String kind, Function<Object, ObjectNode> present)
      throws IOException {
    Task task = find(call, kind);
    ObjectNode json = describe(task);
    Object result = json.path("status").asText().equals("done") ? task.result() : null;
    call.reply(
        200,
        json.set(
            "result_data", result == null ? null : present.apply(result).put("status", "success")));
  }

  private void cancel(Call call, String kind) throws IOException {
    call.reply(200, Map.of("canceled", find(call, kind).cancel()));
  }

  private Task find(Call call, String kind) {
    return scene.tasks().all(kind).stream()
        .filter(task -> task.id().equals(call.lastSegment()))
        .findFirst()
        .orElseThrow(
            () ->
                new ApiException(
                    404,
                    "there is no such task; only the latest results are kept, so start it again"));
  }

  private void limits(Call call, Fields in) throws IOException {
    int running = scene.tasks().running();
    call.reply(
        200,
        Map.of(
            "max_concurrent", most, "running", running, "available", Math.max(0, most - running)));
  }

  private static ObjectNode describe(Task task) {
    String status = task.status();
    ObjectNode json =
        Documents.object()
            .put("task_id", task.id())
            .put("status", status)
            .put("progress", (int) (100 * task.progress()))
            .put("message", Objects.requireNonNullElse(task.error(), status))
            .put("started_at", task.started().toString())
            .put("updated_at", task.updated().toString())
            .put("error", task.error());
    json.putObject("metrics")
        .put("seconds", Duration.between(task.started(), task.updated()).toMillis() / 1000.0);
    return json;
  }

  private static ObjectNode tuned(Autotune.Tuned tuned) {
    ObjectNode result = Documents.object();
    result.putObject("data").set("modelConfig", tuned.model());
    result.putObject("stats").put("series", tuned.series()).put("flagged_share", tuned.flagged());
    return result;
  }
}
