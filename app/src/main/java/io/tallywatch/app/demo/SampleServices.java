package io.tallywatch.app.demo;

import static io.tallywatch.app.demo.Metric.HOUR;
import static io.tallywatch.app.demo.Metric.MINUTE;

import io.tallywatch.core.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The sample cloud's services and hosts, with incidents planted in the last few days. */
final class SampleServices {
  private static final int HOSTS = 24;

  /**
   * A planted fault.
   *
   * @param factor what it multiplies the metric by
   * @param ramp how long it takes to build up to that
   */
  record Incident(String story, long start, long end, double factor, long ramp) {
    double effect(long time) {
      return time < start || time >= end
          ? 1
          : 1 + (factor - 1) * Math.min(1, (time - start + 1.0) / (ramp + 1));
    }
  }

  /** A metric and what was done to it. */
  record Sample(Metric metric, List<Incident> incidents) {}

  final List<Sample> services = new ArrayList<>();
  final List<Metric> hosts = new ArrayList<>();
  private final long seed;
  private final long now;

  SampleServices(long seed, long now) {
    this.seed = seed;
    this.now = now;
    add(
        "requests_per_second",
        "storefront",
        900,
        0.30,
        0.04,
        sudden("load balancer outage", 70 * HOUR, 25 * MINUTE, 0.1));
    add(
        "latency_p99_ms",
        "checkout",
        240,
        0.12,
        0.04,
        sudden("slow deploy", 40 * MINUTE, 12 * HOUR, 2.2));
    add(
        "errors_per_second",
        "payments",
        1.5,
        0.25,
        0.08,
        sudden("card provider down", 41 * HOUR, 15 * MINUTE, 9));
    add(
        "memory_mib",
        "search",
        1800,
        0.04,
        0.012,
        new Incident("memory leak", now - 3 * HOUR, now + 12 * HOUR, 2.5, 12 * HOUR));
    add(
        "cache_hit_percent",
        "catalog",
        90,
        0.02,
        0.006,
        sudden("cache flushed", 76 * HOUR, 30 * MINUTE, 0.55));
    add("cpu_percent", "database", 38, 0.28, 0.04);
    for (int host = 1; host <= HOSTS; host++) {
      Labels labels =
          Labels.of(
              Labels.NAME, "host_load", "host", String.format(Locale.ROOT, "node-%02d", host));
      List<Incident> incidents =
          host % 9 == 0
              ? List.of(sudden("noisy neighbour", host * HOUR, 90 * MINUTE, 1.9))
              : List.of();
      hosts.add(metric(labels, 4 + host % 5, 0.3, 0.05, incidents));
    }
  }

  private void add(
      String name, String service, double level, double swing, double noise, Incident... planted) {
    Labels labels = Labels.of(Labels.NAME, name, "service", service);
    services.add(
        new Sample(metric(labels, level, swing, noise, List.of(planted)), List.of(planted)));
  }

  /**
   * {@code swing} is the daily cycle's size and {@code noise} the scatter, as shares of the level.
   */
  private Metric metric(
      Labels labels, double level, double swing, double noise, List<Incident> planted) {
    return new Metric(
        labels,
        time -> {
          double scatter = Metric.dice(seed, labels, time / MINUTE).nextGaussian();
          double value = level * (1 + swing * Metric.busyness(time)) * (1 + noise * scatter);
          for (Incident incident : planted) {
            value *= incident.effect(time);
          }
          return value;
        });
  }

  private Incident sudden(String story, long ago, long length, double factor) {
    return new Incident(story, now - ago, now - ago + length, factor, 0);
  }
}
