package io.tallywatch.app.run;

import io.tallywatch.app.plugins.PluginFlags;
import io.tallywatch.config.Config;
import io.tallywatch.config.ConfigFile;
import io.tallywatch.config.ConfigFiles;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.config.RatingSettings;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.models.Models;
import io.tallywatch.rating.internal.store.LedgerStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name a config and the folder for its data. */
public final class ConfigFlags {
  private static final Path DEFAULT_DATA_DIR = Path.of("tallywatch-data");

  /** A config, with what it and the flags and variables around it give cause to say. */
  public record Loaded(Config config, List<String> warnings, List<String> notes) {}

  @Parameters(
      paramLabel = "CONFIG",
      description =
          "YAML files, folders of them, or a cloudkitty.conf; later ones win. Default, but for"
              + " report: vmanomaly.yaml.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description =
          "Holds checkpoints, the ledger (default: tallywatch-data), and fit windows that outgrow"
              + " memory (default: the temporary folder).")
  @Nullable Path dataDir;

  @Mixin PluginFlags plugins = new PluginFlags();

  /** In the command line's order, which decides whose options win. */
  private final List<Supplier<List<ConfigFile>>> confs = new ArrayList<>();

  /** Loaded once, since the class loader of a plugin is never closed. */
  private @Nullable Models models;

  @Option(
      names = "--config-file",
      paramLabel = "FILE",
      description = "A cloudkitty.conf. Repeat it for more; later ones win.")
  void configFile(Path file) {
    confs.add(() -> ConfigFiles.read(List.of(file)));
  }

  @Option(
      names = "--config-dir",
      paramLabel = "DIR",
      description = "A folder whose .conf files are read in the order of their names.")
  void configDir(Path folder) {
    confs.add(() -> ConfigFiles.confIn(folder));
  }

  /** Whether the command line names any config. */
  public boolean isGiven() {
    return !paths.isEmpty() || !confs.isEmpty();
  }

  public Loaded load(Console console) {
    return load(snapshot(), console);
  }

  ConfigSnapshot snapshot() {
    return new ConfigSnapshot(this::read);
  }

  private List<ConfigFile> read() {
    if (!isGiven() && !Files.exists(Path.of("vmanomaly.yaml"))) {
      throw Failures.usage(
          "no config was named, and there is no vmanomaly.yaml here;"
              + " try 'tallywatch demo' or 'tallywatch --help'");
    }
    List<ConfigFile> files = new ArrayList<>();
    confs.forEach(conf -> files.addAll(conf.get()));
    if (confs.isEmpty() || !paths.isEmpty()) {
      files.addAll(ConfigFiles.read(paths));
    }
    if (files.isEmpty()) {
      throw Failures.usage("--config-dir holds no .conf file; subfolders are not searched");
    }
    return files;
  }

  Loaded load(ConfigSnapshot snapshot, Console console) {
    List<ConfigFile> files = snapshot.given();
    Config config =
        new ConfigLoader(console.environment(), models(console))
            .withFiles(snapshot::named)
            .load(files);
    return new Loaded(
        config,
        config.warnings().stream().map(Object::toString).toList(),
        config.notes().stream().map(Object::toString).toList());
  }

  Models models(Console console) {
    if (models == null) {
      models = plugins.models(console);
    }
    return models;
  }

  /** The config's database, else {@code ledger.db} in the folder for data. Opens nothing. */
  public LedgerPlace ledgerPlace(@Nullable Config config) {
    return new LedgerPlace(
        Optional.ofNullable(config)
            .flatMap(Config::rating)
            .map(RatingSettings::database)
            .orElse(null),
        (dataDir == null ? DEFAULT_DATA_DIR : dataDir).resolve("ledger.db"));
  }

  /** As {@link LedgerPlace#open}. */
  public LedgerStore openLedger(@Nullable Config config, Console console) {
    return ledgerPlace(config).open(console);
  }
}
