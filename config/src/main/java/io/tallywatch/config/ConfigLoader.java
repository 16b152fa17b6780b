package io.tallywatch.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Internal;
import io.tallywatch.engine.Watch;
import io.tallywatch.models.Models;
import io.tallywatch.models.internal.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads vmanomaly's YAML and CloudKitty's INI. It sees only what it is handed: it opens no file and
 * contacts nothing, so it is safe to run on other people's text. Thread-safe.
 *
 * <pre>{@code
 * ConfigLoader loader = new ConfigLoader(System.getenv(), Models.load());
 * Config config = loader.load(ConfigFiles.read(List.of(Path.of("vmanomaly.yaml"))));
 * config.warnings().forEach(System.err::println);
 * }</pre>
 */
public final class ConfigLoader {
  static final List<String> SECTIONS =
      List.of(
          "reader", "writer", "schedulers", "models", "settings", "monitoring", "server", "rating");

  private static final String UI = "ui";
  private static final String STRAY_METRICS =
      "is read only from the file that [collect] metrics_conf names in cloudkitty.conf";
  private static final String NODE_EXPORTER = "node-exporter";

  private final Placeholders placeholders;
  private final Map<String, String> environment;
  private final Models models;
  private final NamedFiles namedFiles;
  private final boolean absentPlugins;
  private final YamlLimits limits;

  /** {@code environment} has the values of {@code %{NAME}} placeholders, and names the shard. */
  public ConfigLoader(Map<String, String> environment, Models models) {
    this(environment, models, path -> List.of(), false, YamlLimits.OWN);
  }

  private ConfigLoader(
      Map<String, String> environment,
      Models models,
      Function<Path, List<ConfigFile>> files,
      boolean absentPlugins,
      YamlLimits limits) {
    this.limits = limits;
    this.absentPlugins = absentPlugins;
    this.environment = Map.copyOf(environment);
    this.placeholders = new Placeholders(this.environment);
    this.models = models;
    this.namedFiles = new NamedFiles(files);
  }

  /**
   * A loader that gets the files which a config names, such as {@code metrics.yml} or a price list,
   * from {@code files}. Without this, none exists. {@link ConfigFiles#named} reads them from disk.
   */
  public ConfigLoader withFiles(Function<Path, List<ConfigFile>> files) {
    return new ConfigLoader(environment, models, files, absentPlugins, limits);
  }

  /**
   * A loader that checks a config for a process which has plugins that this one lacks. A model of
   * an unknown class is taken on trust, and gives no watch.
   */
  @Internal
  public ConfigLoader withAbsentPlugins() {
    return new ConfigLoader(environment, models, namedFiles.reader(), true, limits);
  }

  /**
   * A loader for other people's configs in a small heap. It refuses a file that expands to more
   * than 50,000 keys and values, or to more than 2 MiB.
   */
  public ConfigLoader forGuests() {
    return new ConfigLoader(
        environment, models, namedFiles.reader(), absentPlugins, YamlLimits.GUEST);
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
    files.forEach(Manifest::refuseAsConfig);
    List<ConfigFile> ini = files.stream().filter(IniSyntax::isIni).toList();
    Report own = merge(files, List.of());
    Report report =
        own.root().read(ConfigLoader::preset).equals(NODE_EXPORTER)
            ? merge(files, List.of(presetFile(NODE_EXPORTER)))
            : own;
    IniOptions conf = ini.isEmpty() ? null : new IniOptions(ini, environment, report);
    return report.root().read(root -> read(root, conf, report));
  }

  private static ConfigFile presetFile(String name) {
    try (InputStream in = ConfigLoader.class.getResourceAsStream(name + ".yaml")) {
      return new ConfigFile(
          "preset " + name, new String(Objects.requireNonNull(in).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Report merge(List<ConfigFile> files, List<ConfigFile> beneath) {
    Document document = new Document(new Place(files.get(0).name(), 1), limits);
    YamlReader yaml = new YamlReader(document, placeholders);
    for (ConfigFile file : Stream.concat(beneath.stream(), files.stream()).toList()) {
      if (!IniSyntax.isIni(file)) {
        document.merge(QuerySection.withLongForms(yaml.readFile(file), document));
      }
    }
    return new Report(document);
  }

  private Config read(Section root, @Nullable IniOptions conf, Report report) {
    SECTIONS.forEach(root::allow);
    String preset = preset(root);
    boolean rates = conf != null || root.isPresent("rating");
    boolean detects =
        !rates
            || Stream.of("schedulers", "scheduler", "models", "model").anyMatch(root::isPresent)
            || Document.copy(root.keys().raw("reader")).containsKey("queries");
    boolean optional = preset.equals(UI) || !detects;
    Map<String, Section> schedulerSections = aliased(root, "schedulers", "scheduler");
    Map<String, Section> modelSections = aliased(root, "models", "model");
    if (!optional) {
      if (!rates && !root.isPresent("reader")) {
        refuseStrayRatingKeys(root);
      }
      root.need("reader", root.keys().has("reader"), "with datasource_url and queries");
      root.need("writer", root.keys().has("writer"), "with datasource_url");
      root.need(
          "schedulers",
          !schedulerSections.isEmpty(),
          "such as {live: {infer_every: 1m, fit_window: 1d}}");
      root.need("models", !modelSections.isEmpty(), "such as {m: {class: " + Models.DEFAULT + "}}");
    }

    SettingsSection settings = root.child("settings").read(SettingsSection::read);
    Section readerKeys = root.child("reader");
    ReaderSection reader = readerKeys.read(in -> ReaderSection.read(in, optional));
    Map<String, SchedulerSection> schedulers = new LinkedHashMap<>();
    schedulerSections.forEach(
        (alias, section) ->
            schedulers.put(
                alias, section.read(in -> SchedulerSection.read(in, reader.maxCatchUp()))));
    Wiring wiring = new Wiring(models, absentPlugins, settings.policy(), reader, schedulers);
    modelSections.forEach((alias, section) -> section.run(in -> wiring.addModel(alias, in)));
    List<Watch> watches = wiring.finish();
    WriterSection writer =
        root.child("writer")
            .read(in -> WriterSection.read(in, optional, preset, reader.tenant(), watches));
    MonitoringSettings monitoring = root.child("monitoring").read(MonitoringSection::read);
    Section serverKeys = root.child("server");
    UiSettings ui = serverKeys.read(UiSection::read);
    ServerSettings server =
        serverKeys.read(in -> ServerSection.read(in, root.isPresent("server"), monitoring.pull()));
    RatingSettings rating = rates ? rating(root, conf, readerKeys, reader.settings()) : null;
    if (rating != null
        && rating.writesCosts()
        && writer.settings() instanceof WriterSettings.Noop
        && Document.copy(root.written().get("rating")).containsKey("write_costs")) {
      report.warn(List.of("rating", "write_costs"), "has no effect without a writer");
    }
    Membership member = Membership.read(environment, report);
    Share share = Share.of(member, watches, reader.settings(), report);
    if (rating != null && rating.role() == Role.API) {
      // Checked as for a processor, but the files and servers that it names are left alone.
      detects = false;
      share = new Share(share.shard(), List.of(), new ReaderSettings.Noop());
      writer = new WriterSection(new WriterSettings.Noop(), writer.format());
    }
    boolean ratesHere = rating != null && (member.index() == 0 || rating.sharesLedger());
    if (rating != null && !ratesHere) {
      report.note(
          Membership.PLACE,
          "the service rates on shard 0 only; to rate on every shard, give them one MariaDB or MySQL database");
    }
    return new Config(
        share,
        reader.workers(),
        writer,
        server,
        ui,
        monitoring,
        settings,
        detects,
        rating,
        ratesHere,
        conf,
        report);
  }

  /** Without this, whoever set out to rate would be asked for a reader. */
  private static void refuseStrayRatingKeys(Section root) {
    for (String key : root.keys().keys()) {
      if (key.equals("metrics")) {
        throw root.error(key, STRAY_METRICS);
      } else if (key.equals("prices") || key.equals("meters")) {
        throw root.error(
            key, "is outside rating; put it there, or name the config that has rating");
      } else if (!key.equals("settings") && Spelling.isNear(key, "rating")) {
        throw root.error(key, "is unknown; did you mean 'rating'?");
      }
    }
  }

  private RatingSettings rating(
      Section root, @Nullable IniOptions conf, Section readerKeys, ReaderSettings reader) {
    RatingDraft job = new RatingDraft();
    if (conf != null) {
      CloudKittyConf.read(conf, namedFiles, job);
      root.warn("metrics", STRAY_METRICS);
    }
    Section rating = root.child("rating");
    rating.run(in -> RatingSection.read(in, readerKeys, reader, job));
    rating.run(in -> PriceSection.read(in, namedFiles, placeholders, job));
    if (root.isPresent("prices")) {
      // A price list that lies in a folder of configs is read as one of them too.
      if (job.prices == null) {
        throw root.error(
            "prices", "is outside rating; indent it there, or name its file in rating.prices");
      }
      root.allow("currency");
      root.warn("prices", "has no effect outside rating: only rating.prices counts");
    }
    return new RatingSettings(job);
  }

  private static String preset(Section root) {
    String preset = root.text("preset").orElse("default").replaceFirst(":v?\\d[\\d.]*$", "");
    if (!List.of("default", NODE_EXPORTER, UI).contains(preset)) {
      throw root.error(
          "preset", "must be default, node-exporter or ui, got '%s'".formatted(preset));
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
