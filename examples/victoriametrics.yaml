# Scores CPU use every minute, and writes the results back to VictoriaMetrics.
reader:
  datasource_url: http://localhost:8428
  # For a cluster, use vmselect's address and add tenant_id: "0:0".
  sampling_period: 1m
  queries:
    cpu_busy:
      expr: 1 - avg by (instance) (rate(node_cpu_seconds_total{mode="idle"}[5m]))
      data_range: [0, 1]
      detection_direction: above_expected
      min_dev_from_expected: 0.05  # Less than five points of CPU is never an anomaly.

schedulers:
  live:
    infer_every: 1m
    fit_window: 14d
    fit_every: 1000d  # Fit once; the model goes on learning as it scores.

models:
  adaptive:
    class: adaptive  # Finds daily and weekly seasons by itself.

writer:
  datasource_url: http://localhost:8428
