package io.tallywatch.config;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.engine.Watch;
import io.tallywatch.models.Models;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads vmanomaly's YAML. It sees only what it is handed: it opens no file and contacts nothing, so
 * it is safe to run on other people's text. Thread-safe.
 *
 * <pre>{@code
 * ConfigLoader loader = new ConfigLoader(System.getenv(), Models.load());
 * Config config = loader.load(ConfigFiles.read(List.of(Path.of("vmanomaly.yaml"))));
 * config.warnings().forEach(System.err::println);
 * }</pre>
 */
public final class ConfigLoader {
  private static final String UI = "ui";

  private final Placeholders placeholders;
  private final Models models;

  /** {@code environment} has the values of {@code %{NAME}} placeholders. */
  public ConfigLoader(Map<String, String> environment, Models models) {
    this.placeholders = new Placeholders(Map.copyOf(environment));
    this.models = models;
  }

  /**
   * Merges the files, later ones winning, and checks the result.
   *
   * @throws TallywatchException of kind {@code BAD_CONFIG}, reading "file:line: key problem; fix"
   */
  public Config load(List<ConfigFile> files) {
    if (files.isEmpty()) {
      throw new TallywatchException(ErrorKind.BAD_CONFIG, "no config file was given");
    }
    Document document = new Document(new Place(files.get(0).name(), 1));
    YamlReader yaml = new YamlReader(document, placeholders);
    for (ConfigFile file : files) {
      document.merge(QuerySection.withLongForms(yaml.readFile(file), document));
    }
    Report report = new Report(document);
    return report.root().read(root -> read(root, report));
  }

  private Config read(Section root, Report report) {
    root.allow("reader", "writer", "schedulers", "models", "settings", "monitoring", "server");
    String preset = preset(root);
    boolean optional = preset.equals(UI);
    Map<String, Section> schedulerSections = aliased(root, "schedulers", "scheduler");
    Map<String, Section> modelSections = aliased(root, "models", "model");
    if (!optional) {
      root.need("reader", root.keys().has("reader"), "with datasource_url and queries");
      root.need("writer", root.keys().has("writer"), "with datasource_url");
      root.need(
          "schedulers",
          !schedulerSections.isEmpty(),
          "such as {live: {infer_every: 1m, fit_window: 1d}}");
      root.need("models", !modelSections.isEmpty(), "such as {m: {class: " + Models.DEFAULT + "}}");
    }

    SettingsSection settings = root.child("settings").read(SettingsSection::read);
    ReaderSection reader = root.child("reader").read(in -> ReaderSection.read(in, optional));
    Map<String, SchedulerSection> schedulers = new LinkedHashMap<>();
    schedulerSections.forEach(
        (alias, section) ->
            schedulers.put(
                alias, section.read(in -> SchedulerSection.read(in, reader.maxCatchUp()))));
    Wiring wiring = new Wiring(models, settings.policy(), reader, schedulers);
    modelSections.forEach((alias, section) -> section.run(in -> wiring.addModel(alias, in)));
    List<Watch> watches = wiring.finish();
    WriterSection writer =
        root.child("writer")
            .read(in -> WriterSection.read(in, optional, preset, reader.tenant(), watches));
    return new Config(watches, reader, writer, ServerSection.read(root), settings, report);
  }

  private static String preset(Section root) {
    String preset = root.text("preset").orElse("default").replaceFirst(":v?\\d[\\d.]*$", "");
    switch (preset) {
      case "default" -> {}
      case UI -> root.warn("preset", "'ui' gives no web UI: that " + Section.UNSUPPORTED);
      case "node-exporter" ->
          throw root.error(
              "preset",
              "'node-exporter' " + Section.UNSUPPORTED + "; write out its queries and models");
      default -> throw root.error("preset", "must be default or ui, got '%s'".formatted(preset));
    }
    return preset;
  }

  /** The entries of a section by alias; the old singular form is one entry with a fixed alias. */
  private static Map<String, Section> aliased(Section root, String plural, String singular) {
    if (root.keys().has(plural) || !root.isPresent(singular)) {
      root.retired(singular, "has no effect beside %s; move it there".formatted(plural));
      return root.child(plural).children();
    }
    String alias = "default_" + singular;
    root.note(singular, "is the old form of %s.%s".formatted(plural, alias));
    return Map.of(alias, root.child(singular));
  }
}
