package io.tallywatch.config;

import io.tallywatch.engine.Input;
import io.tallywatch.engine.MetricFormat;
import io.tallywatch.engine.Schedule;
import io.tallywatch.engine.Watch;
import io.tallywatch.writer.PushSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code writer} section. */
record WriterSection(WriterSettings settings, MetricFormat format) {
  private static final String MULTITENANT = "multitenant";
  private static final String RETRIES = "connection_retry_attempts";
  private static final List<String> IMPORT =
      Document.join(ClientKeys.ALL, List.of(RETRIES, "import_json_path", "compression"));
  private static final List<String> REMOTE_WRITE =
      Document.join(ClientKeys.ALL, List.of(RETRIES, "remote_write_path"));
  private static final List<String> ALL =
      Document.join(IMPORT, List.of("remote_write_path", "expiry", "path"));

  /** Prometheus' own patience with a series that has gone quiet. */
  private static final Duration SHORTEST_EXPIRY = Duration.ofMinutes(5);

  private static final Duration LONGEST_EXPIRY = Duration.ofDays(36_500);

  /** {@code optional} is for a preset that needs no writer. */
  static WriterSection read(
      Section in,
      boolean optional,
      String preset,
      @Nullable String readerTenant,
      List<Watch> watches) {
    Stream.of("batch_max_series", "batch_max_bytes", "metric_prefix_cache_max_entries")
        .forEach(key -> in.note(key, "has no effect: batches and caches size themselves"));
    MetricFormat format = in.child("metric_format").read(it -> format(it, preset, watches));
    String name = in.text("class").orElse(optional && !in.isSet(ClientKeys.URL) ? "noop" : "vm");
    WriterSettings settings = settings(in, name, watches);
    if (settings instanceof WriterSettings.Import
        || settings instanceof WriterSettings.RemoteWrite) {
      checkTenants(in, format, readerTenant, watches);
    }
    return new WriterSection(settings, format);
  }

  private static WriterSettings settings(Section in, String name, List<Watch> watches) {
    switch (name) {
      case "vm", "writer.vm.VmWriter" -> {
        in.useOnly(IMPORT, ALL, name);
        PushSettings push = push(in, "import_json_path");
        return new WriterSettings.Import(
            push.withCompression(in.keys().choice("compression", push.compression())));
      }
      case "prometheus" -> {
        in.useOnly(REMOTE_WRITE, ALL, name);
        return new WriterSettings.RemoteWrite(push(in, "remote_write_path"));
      }
      case "scrape" -> {
        in.useOnly(List.of("expiry"), ALL, name);
        return scrape(in, watches);
      }
      case "file" -> {
        in.useOnly(List.of("path"), ALL, name);
        return new WriterSettings.File(
            in.file("path").orElseThrow(() -> in.missing("path", "such as scores.csv")));
      }
      case "noop", "writer.noop.NoopWriter" -> {
        in.useOnly(List.of(), ALL, name);
        return new WriterSettings.Noop();
      }
      default -> throw in.unknownClass(name, "vm", "prometheus", "scrape", "file", "noop");
    }
  }

  private static PushSettings push(Section in, String pathKey) {
    PushSettings base = PushSettings.of(ClientKeys.read(in, Duration.ofSeconds(5)));
    String path = in.text(pathKey).orElse(null);
    if (path != null && !path.matches("[^?#:\\s]+")) {
      throw in.error(pathKey, "must be a plain path; the host belongs in " + ClientKeys.URL);
    }
    return in.blame(pathKey, () -> base.withPath(path))
        .withRetries(in.integer(RETRIES, base.retries(), 0));
  }

  private static WriterSettings scrape(Section in, List<Watch> watches) {
    // Long enough for a series to outlive two rounds that fail.
    Duration expiry = SHORTEST_EXPIRY;
    for (Watch watch : watches) {
      if (watch.schedule() instanceof Schedule.Periodic periodic) {
        for (Input input : watch.inputs()) {
          Duration round = Collections.max(List.of(periodic.inferEvery(), input.query().step()));
          expiry = Collections.max(List.of(expiry, round.multipliedBy(3)));
        }
      } else {
        in.warn(
            "class",
            "scrape keeps only the latest values, so the history of scheduler '%s' is lost; use vm or file"
                .formatted(watch.schedulerAlias()));
      }
    }
    Duration chosen =
        in.positiveDuration("expiry").orElse(Collections.min(List.of(expiry, LONGEST_EXPIRY)));
    in.keys().require("expiry", chosen.compareTo(LONGEST_EXPIRY) <= 0, "must be at most 100y");
    return new WriterSettings.Scrape(chosen);
  }

  private static MetricFormat format(Section in, String preset, List<Watch> watches) {
    if (in.keys().keys().isEmpty()) {
      return new MetricFormat(MetricFormat.DEFAULT.templates(), preset);
    }
    Map<String, String> templates = new HashMap<>();
    for (String label : in.keys().keys()) {
      if (label.isBlank() || !in.keys().has(label)) {
        throw in.error(label, "needs a label name and a value, such as for: $QUERY_KEY");
      }
      templates.put(label, in.keys().text(label, ""));
    }
    Stream.of("model_alias", "scheduler_alias", "preset")
        .forEach(label -> in.retired(label, "has no effect: that label is always generated"));
    if (templates.values().stream().noneMatch(template -> template.contains("$QUERY_KEY"))
        && watches.stream().anyMatch(watch -> watch.inputs().size() > 1)) {
      in.report()
          .warn(
              in.path(),
              "has no $QUERY_KEY, so the outputs of different queries can collide; add for: $QUERY_KEY");
    }
    return new MetricFormat(templates, preset);
  }

  private static void checkTenants(
      Section in, MetricFormat format, @Nullable String readerTenant, List<Watch> watches) {
    Set<String> read = new HashSet<>();
    boolean unlabelled = false;
    for (Watch watch : watches) {
      for (Input input : watch.inputs()) {
        String own = input.query().tenant();
        String tenant = own == null ? Objects.requireNonNullElse(readerTenant, "0") : own;
        read.add(tenant.replaceFirst(":0$", ""));
        unlabelled |= own == null && !tenant.equals(MULTITENANT);
      }
    }
    if (!MULTITENANT.equals(ClientKeys.tenant(in))) {
      if (read.size() > 1 || read.contains(MULTITENANT)) {
        in.report()
            .warn(
                in.pathTo("tenant_id"),
                "is not multitenant, so the scores of all tenants that are read land in one");
      }
    } else if (unlabelled && !format.templates().containsKey("vm_account_id")) {
      in.warn(
          "tenant_id",
          "is multitenant, but series with no vm_account_id label land in 0:0; give each query a"
              + " tenant_id");
    }
  }
}
