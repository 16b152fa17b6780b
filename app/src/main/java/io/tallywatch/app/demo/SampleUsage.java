package io.tallywatch.app.demo;

import static io.tallywatch.app.demo.Metric.DAY;
import static io.tallywatch.app.demo.Metric.HOUR;
import static io.tallywatch.app.demo.Metric.MINUTE;

import io.tallywatch.core.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;

/** What the sample cloud's projects use, with a runaway job, a leak and a quiet meter planted. */
final class SampleUsage {
  static final int RUNAWAY_GPUS = 24;
  static final String RUNAWAY = "sweep-";
  static final String LEAKING = "raw-events";

  final List<Metric> metrics = new ArrayList<>();
  final long runawaySince;
  final long leakSince;
  final long quietSince;
  final long dearerSince;
  private final long seed;
  private final long now;

  SampleUsage(long seed, long now) {
    this.seed = seed;
    this.now = now;
    SplittableRandom dice = Metric.dice(seed, "incidents", 0);
    runawaySince = now - 5 * MINUTE * dice.nextInt(9 * 12, 14 * 12);
    leakSince = now - HOUR * dice.nextInt(10 * 24, 12 * 24);
    quietSince = now - HOUR * dice.nextInt(30, 50);
    dearerSince = (now / DAY - dice.nextInt(6, 9)) * DAY;
    instances();
    gpus();
    volumes();
    egress("storefront", 42, Long.MAX_VALUE);
    egress("search", 16, quietSince);
    egress("analytics", 5, Long.MAX_VALUE);
  }

  private void instances() {
    scaling("storefront", "web", "large", 16, 8);
    scaling("storefront", "db", "xlarge", 3, 0);
    scaling("search", "index", "xlarge", 6, 0);
    scaling("search", "front", "small", 6, 3);
    scaling("payments", "api", "large", 6, 2);
    scaling("payments", "ledger", "xlarge", 2, 0);
    scaling("analytics", "spark", "large", 5, 0);
    scaling("analytics", "old-etl", "legacy", 1, 0);
    scaling("research", "notebook", "large", 4, 0);
    scaling("ci", "cache", "large", 2, 0);
    for (int runner = 1; runner <= 12; runner++) {
      Labels labels = labels("instance_running", "ci", "runner-" + runner, "flavor", "large");
      add(
          labels,
          time ->
              Metric.dice(seed, labels, time / (2 * HOUR)).nextDouble()
                      < (isOfficeTime(time) ? 0.7 : 0.1)
                  ? 1
                  : Double.NaN);
    }
  }

  /** A group that has {@code mean} instances, and {@code swing} more at the day's peak. */
  private void scaling(String project, String group, String flavor, int mean, int swing) {
    for (int i = 1; i <= mean + swing; i++) {
      int rank = i;
      add(
          labels("instance_running", project, group + "-" + i, "flavor", flavor),
          time -> {
            double mood = Metric.dice(seed, group, time / DAY).nextDouble(-0.15, 0.15);
            return rank <= mean + swing * (Metric.busyness(time) + mood) ? 1 : Double.NaN;
          });
    }
  }

  private void gpus() {
    add(labels("gpus_in_use", "search", "ranker-1", "model", "L4"), time -> 2);
    add(labels("gpus_in_use", "research", "inference-1", "model", "A100"), time -> 4);
    for (int i = 1; i <= 3; i++) {
      Labels training = labels("gpus_in_use", "research", "train-" + i, "model", "A100");
      add(
          training,
          time ->
              isOfficeTime(time)
                      && Metric.dice(seed, training, time / (4 * HOUR)).nextDouble() < 0.7
                  ? 1
                  : Double.NaN);
      add(
          labels("gpus_in_use", "research", RUNAWAY + i, "model", "A100"),
          time -> time > runawaySince ? RUNAWAY_GPUS / 3.0 : Double.NaN);
    }
  }

  private void volumes() {
    volume("storefront", "orders", 4_000);
    volume("search", "index", 9_000);
    volume("payments", "journal", 1_500);
    volume("research", "datasets", 20_000);
    volume("ci", "artifacts", 2_500);
    volume("analytics", "warehouse", 18_000);
    add(
        labels("volume_gib", "analytics", LEAKING, "tier", "standard"),
        time -> Math.rint(8_000 + 1_300.0 * Math.max(0, time - leakSince) / DAY));
  }

  /** Grows by a thousandth a day, as data does. */
  private void volume(String project, String name, int size) {
    add(
        labels("volume_gib", project, name, "tier", "standard"),
        time -> Math.rint(size * Math.exp(0.001 * (time - now) / DAY)));
  }

  /** A counter that starts again from 0 every three weeks. */
  private void egress(String project, double gigabytesAnHour, long until) {
    Labels labels = labels("egress_bytes_total", project, "gateway", "network", "public");
    LongToDoubleFunction hours =
        time -> {
          double part = (double) (time % HOUR) / HOUR;
          double jitter =
              (1 - part) * Metric.dice(seed, labels, time / HOUR).nextDouble()
                  + part * Metric.dice(seed, labels, time / HOUR + 1).nextDouble();
          double phase = 2 * Math.PI * ((time - 3 * HOUR) % DAY) / DAY;
          return (double) time / HOUR
              - 0.5 * 24 / (2 * Math.PI) * StrictMath.sin(phase)
              + 0.2 * jitter;
        };
    long restart = now - Math.round(gigabytesAnHour * 5) * HOUR;
    add(
        labels,
        time -> {
          long started = time - Math.floorMod(time - restart, 21 * DAY);
          return time > until
              ? Double.NaN
              : Math.rint(
                  1e9
                      * gigabytesAnHour
                      * (hours.applyAsDouble(time) - hours.applyAsDouble(started)));
        });
  }

  private static boolean isOfficeTime(long time) {
    return !Metric.isWeekend(time) && time % DAY >= 8 * HOUR && time % DAY < 20 * HOUR;
  }

  private static Labels labels(
      String name, String project, String resource, String key, String value) {
    return Labels.of(Labels.NAME, name, "project", project, "resource", resource, key, value);
  }

  private void add(Labels labels, LongToDoubleFunction value) {
    metrics.add(new Metric(labels, value));
  }
}
