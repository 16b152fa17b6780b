# What `preset: node-exporter` puts beneath the user's files.
# The minimum deviations keep idle hosts quiet, where any activity at all is statistically rare.
reader:
  sampling_period: 1m
  data_range: [0, inf]
  queries:
    # Major faults only: minor ones follow every process start.
    page_faults:
      expr: sum by (instance) (rate(node_vmstat_pgmajfault[5m]))
      detection_direction: above_expected
      min_dev_from_expected: 10
    context_switch:
      expr: sum by (instance) (rate(node_context_switches_total[5m]))
      detection_direction: above_expected
      min_dev_from_expected: 1000
    # No upper end: jitter in scrape times takes the idle share a little over 1.
    cpu_seconds_total:
      expr: avg by (instance, mode) (rate(node_cpu_seconds_total[5m]))
      min_dev_from_expected: 0.1
    host_network_receive_errors:
      expr: >-
        sum by (instance) (rate(node_network_receive_errs_total{device!="lo"}[5m]))
        / clamp_min(sum by (instance) (rate(node_network_receive_packets_total{device!="lo"}[5m])), 1)
      detection_direction: above_expected
      min_dev_from_expected: 0.001
    host_network_transmit_errors:
      expr: >-
        sum by (instance) (rate(node_network_transmit_errs_total{device!="lo"}[5m]))
        / clamp_min(sum by (instance) (rate(node_network_transmit_packets_total{device!="lo"}[5m])), 1)
      detection_direction: above_expected
      min_dev_from_expected: 0.001
    receive_bytes:
      expr: sum by (instance) (rate(node_network_receive_bytes_total{device!="lo"}[5m]))
      min_dev_from_expected: 1000000
    transmit_bytes:
      expr: sum by (instance) (rate(node_network_transmit_bytes_total{device!="lo"}[5m]))
      min_dev_from_expected: 1000000
    # An idle disk has no latency, and so no point.
    read_latency:
      expr: >-
        sum by (instance) (rate(node_disk_read_time_seconds_total[5m]))
        / (sum by (instance) (rate(node_disk_reads_completed_total[5m])) > 0)
      detection_direction: above_expected
      min_dev_from_expected: 0.01
    write_latency:
      expr: >-
        sum by (instance) (rate(node_disk_write_time_seconds_total[5m]))
        / (sum by (instance) (rate(node_disk_writes_completed_total[5m])) > 0)
      detection_direction: above_expected
      min_dev_from_expected: 0.01
schedulers:
  1d_1m: {infer_every: 1m, fit_window: 1d, fit_every: 1h}
  2w_1m: {infer_every: 1m, fit_window: 2w, fit_every: 6h}
models:
  prophet:
    class: prophet
    args: {interval_width: 0.99}
    queries: [cpu_seconds_total, context_switch, receive_bytes, transmit_bytes]
    schedulers: [2w_1m]
    provide_series: [anomaly_score, y, yhat, yhat_lower, yhat_upper]
  mad:
    class: mad_online
    threshold: 6
    queries: [page_faults, read_latency, write_latency]
    schedulers: [1d_1m]
  z-score:
    class: zscore_online
    z_threshold: 4
    queries: [host_network_receive_errors, host_network_transmit_errors]
    schedulers: [1d_1m]
