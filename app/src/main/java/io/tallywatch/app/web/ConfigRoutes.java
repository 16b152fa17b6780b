package io.tallywatch.app.web;

import static java.math.BigDecimal.ONE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.explore.ModelSpec;
import io.tallywatch.app.explore.Yamls;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.config.Config;
import io.tallywatch.config.ConfigFile;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.config.ConfigWarning;
import io.tallywatch.models.Models;
import io.tallywatch.models.internal.Scalars;
import io.tallywatch.rating.internal.promql.PromQl;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Describes and checks models, and checks and writes configs. None of it contacts anything. */
final class ConfigRoutes {
  private static final String YAML = "application/yaml";
  private static final List<String> QUERY_KEYS =
      List.of(
          "tz",
          "data_range",
          "detection_direction",
          "min_dev_from_expected",
          "min_rel_dev_from_expected");

  /** Without these, {@code auto} refuses before it has read its other keys. */
  private static final Map<String, Object> TUNING =
      Map.of(
          "tuned_class_name",
          Models.DEFAULT,
          "optimization_params",
          Map.of("anomaly_percentage", 0.01));

  private final Models models;
  private final Datasources datasources;

  ConfigRoutes(Scene scene, Datasources datasources) {
    models = scene.models();
    this.datasources = datasources;
  }

  void addTo(Operations api) {
    api.get(
        "/api/v1/models",
        "The models that can be named",
        "",
        (call, in) -> call.reply(200, Map.of("models", models.names())));
    api.get(
        "/api/v1/model/schema",
        "A JSON Schema of a model's own keys",
        "model_class!",
        this::schema);
    api.post(
        "/api/v1/model/validate",
        "Checks a model_spec, which is the body",
        Operations.ANY,
        this::validateModel);
    api.post(
        "/api/v1/config/validate",
        "Checks a config, which is the body",
        Operations.ANY,
        this::validateConfig);
    api.get(
        "/api/vmanomaly/config.yaml",
        "A config that scores one query live",
        "query! step alias fit_window fit_every infer_every model_spec datasource_url datasource_type tenant_id",
        this::config);
    api.get(
        "/api/vmanomaly/example-alert-rule.yaml",
        "An alert rule on that config's scores",
        "query! step alias anomaly_threshold infer_every rule_name group_name rule_description",
        ConfigRoutes::rule);
  }

  private void schema(Call call, Fields in) throws IOException {
    String name = in.requiredText("model_class");
    boolean tunes =
        models.find(name).filter(provider -> provider.name().equals("auto")).isPresent();
    ObjectNode schema = (ObjectNode) Documents.of(models.schema(name, tunes ? TUNING : Map.of()));
    schema
        .put("title", name)
        .withObjectProperty("properties")
        .putObject("class")
        .put("const", name);
    call.reply(200, schema);
  }

  private void validateModel(Call call, Fields in) throws IOException {
    ModelSpec spec = ModelSpec.of(in.json(), models);
    call.reply(201, Map.of("valid", true, "model_spec", spec.keys(), "warnings", spec.warnings()));
  }

  private void validateConfig(Call call, Fields in) throws IOException {
    Config config = check(Yamls.write(in.json()));
    List<String> warnings = config.warnings().stream().map(ConfigWarning::message).toList();
    call.reply(200, Map.of("is_valid", true, "validated", Yamls.of(config), "warnings", warnings));
  }

  /** The loader sees no variable and no file, since the text may be anyone's. */
  private Config check(String yaml) {
    Config config =
        new ConfigLoader(Map.of(), models)
            .forGuests()
            .load(List.of(new ConfigFile("config", yaml)));
    config.engine((query, range, receiver) -> {}, batch -> {}).build().close();
    return config;
  }

  private void config(Call call, Fields in) {
    Optional<Datasources.Datasource> first = datasources.all().stream().findFirst();
    String url =
        in.given("datasource_url")
            .or(() -> first.map(Datasources.Datasource::url))
            .orElseThrow(() -> in.missing("datasource_url"));
    String type =
        in.text("datasource_type")
            .or(
                () ->
                    datasources.all().stream()
                        .filter(one -> one.url().equals(url))
                        .map(Datasources.Datasource::type)
                        .findFirst())
            .orElse("vm");
    boolean logs = type.endsWith("logs");
    ObjectNode model =
        ModelSpec.of(in.document("model_spec").orElseGet(Documents::object), models).keys();
    ObjectNode config = Documents.object();
    ObjectNode reader =
        config
            .putObject("reader")
            .put("class", logs ? "vlogs" : type)
            .put("datasource_url", url)
            .put("sampling_period", Scalars.format(step(in)));
    ObjectNode query =
        reader.putObject("queries").putObject(alias(in)).put("expr", in.requiredText("query"));
    QUERY_KEYS.stream().filter(model::has).forEach(key -> query.set(key, model.remove(key)));
    config
        .putObject("schedulers")
        .putObject("live")
        .put("infer_every", Scalars.format(inferEvery(in)))
        .put(
            "fit_window",
            Scalars.format(Operations.duration(in, "fit_window").orElse(Duration.ofDays(1))))
        .put(
            "fit_every",
            Scalars.format(Operations.duration(in, "fit_every").orElse(Duration.ofDays(1))));
    config.putObject("models").set(model.path("class").asText(), model);
    ObjectNode writer = config.putObject("writer").put("class", logs ? "scrape" : type);
    if (!logs) {
      writer.put("datasource_url", url);
    }
    in.given("tenant_id")
        .ifPresent(
            tenant ->
                (logs ? List.of(reader) : List.of(reader, writer))
                    .forEach(section -> section.put("tenant_id", tenant)));
    String yaml = Yamls.write(config).replace("%{", "%%{");
    check(yaml);
    call.replyText(
        YAML,
        "# Add any credentials to reader and writer.\n# For Prometheus, set writer.class: prometheus.\n"
            + yaml);
  }

  private static void rule(Call call, Fields in) {
    Duration every = inferEvery(in);
    Duration stale = Collections.max(List.of(every.multipliedBy(2), Duration.ofMinutes(2)));
    ObjectNode file = Documents.object();
    ObjectNode group =
        file.putArray("groups")
            .addObject()
            .put("name", in.text("group_name").orElse("tallywatch-anomalies"));
    String name = in.text("rule_name").orElse("Anomaly");
    if (!name.matches("[A-Za-z_]\\w*")) {
      throw in.invalid("rule_name", "must be letters, digits and underscores");
    }
    ObjectNode rule =
        group
            .putArray("rules")
            .addObject()
            .put("alert", name)
            .put(
                "expr",
                "last_over_time(anomaly_score{%s}%s) > %s"
                    .formatted(
                        PromQl.equalTo("for", alias(in)),
                        PromQl.window(stale),
                        in.decimal("anomaly_threshold").orElse(ONE).toPlainString()))
            .put("for", every.multipliedBy(2).toSeconds() + "s");
    rule.putObject("labels").put("severity", "warning");
    rule.putObject("annotations")
        .put("summary", "{{ $labels.for }} is anomalous, with a score of {{ $value | humanize }}")
        .put(
            "description",
            asText(in.text("rule_description").orElse("The query is " + in.requiredText("query"))));
    call.replyText(YAML, Yamls.write(file));
  }

  /** An annotation is a template, which could run queries. */
  private static String asText(String text) {
    return text.replace("{{", "{{ `{{` }}");
  }

  private static String alias(Fields in) {
    return in.text("alias").filter(text -> !text.isBlank()).orElse("query");
  }

  private static Duration step(Fields in) {
    return Operations.duration(in, "step").orElse(Duration.ofMinutes(1));
  }

  private static Duration inferEvery(Fields in) {
    return Operations.duration(in, "infer_every").orElse(step(in));
  }
}
