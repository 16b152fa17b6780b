package io.tallywatch.app.init;

import static io.tallywatch.app.init.Recipe.above;
import static io.tallywatch.app.init.Recipe.both;

import java.util.List;

/** The queries for exporters whose metric names are fixed. */
final class Recipes {
  private static final String REAL_NETWORKS =
      "device!~\"lo|veth.*|cali.*|cni.*|docker.*|br-.*|tap.*\"";
  private static final String CONTAINERS = "{container!=\"\", container!=\"POD\"}";

  // Pods come and go with each rollout, so only their namespace has a past to learn from.
  static final List<Recipe> FIXED =
      List.of(
          above(
              "host_cpu",
              "The busy share of a host's processors",
              "node_cpu_seconds_total",
              "clamp_min(1 - avg by (job, instance) (rate(node_cpu_seconds_total{mode=\"idle\"}[WINDOW])), 0)",
              "0.2"),
          above(
              "host_memory",
              "The share of a host's memory in use",
              "node_memory_MemAvailable_bytes",
              "max by (job, instance) (1 - node_memory_MemAvailable_bytes / node_memory_MemTotal_bytes)",
              "0.1"),
          above(
              "host_disk_busy",
              "The share of time that a host's busiest disk works",
              "node_disk_io_time_seconds_total",
              "max by (job, instance) (rate(node_disk_io_time_seconds_total[WINDOW]))",
              "0.3"),
          above(
              "host_disk_full",
              "The share in use of a host's fullest file system",
              "node_filesystem_avail_bytes",
              "max by (job, instance) (1 - node_filesystem_avail_bytes{fstype=~\"ext.|xfs|btrfs|zfs\"} / (node_filesystem_size_bytes > 0))",
              "0.05"),
          both(
              "host_received",
              "Bytes a second that a host receives",
              "node_network_receive_bytes_total",
              "sum by (job, instance) (rate(node_network_receive_bytes_total{"
                  + REAL_NETWORKS
                  + "}[WINDOW]))",
              "1000000"),
          both(
              "host_sent",
              "Bytes a second that a host sends",
              "node_network_transmit_bytes_total",
              "sum by (job, instance) (rate(node_network_transmit_bytes_total{"
                  + REAL_NETWORKS
                  + "}[WINDOW]))",
              "1000000"),
          both(
              "namespace_cpu",
              "Cores that a namespace uses",
              "container_cpu_usage_seconds_total",
              "sum by (namespace) (rate(container_cpu_usage_seconds_total"
                  + CONTAINERS
                  + "[WINDOW]))",
              "0.5"),
          above(
              "namespace_memory",
              "Bytes of memory that a namespace uses",
              "container_memory_working_set_bytes",
              "sum by (namespace) (container_memory_working_set_bytes" + CONTAINERS + ")",
              "500000000"),
          above(
              "namespace_restarts",
              "Container restarts in 5 minutes",
              "kube_pod_container_status_restarts_total",
              "sum by (namespace) (increase(kube_pod_container_status_restarts_total[5m]))",
              "2"),
          above(
              "namespace_pending",
              "Pods that wait to run",
              "kube_pod_status_phase",
              "sum by (namespace) (kube_pod_status_phase{phase=\"Pending\"})",
              "2"),
          both(
              "gpu_busy",
              "How busy a host's GPUs are, in percent",
              "DCGM_FI_DEV_GPU_UTIL",
              "avg by (job, instance) (avg_over_time(DCGM_FI_DEV_GPU_UTIL[WINDOW]))",
              "30"),
          above(
              "gpu_temperature",
              "Degrees Celsius of a host's hottest GPU",
              "DCGM_FI_DEV_GPU_TEMP",
              "max by (job, instance) (DCGM_FI_DEV_GPU_TEMP)",
              "15"));

  private Recipes() {}
}
