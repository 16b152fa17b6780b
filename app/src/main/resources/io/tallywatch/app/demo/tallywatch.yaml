reader:
  datasource_url: $URL
  sampling_period: 5m
  queries:
    requests: {expr: requests_per_second}
    latency: {expr: latency_p99_ms, detection_direction: above_expected}
    errors: {expr: errors_per_second, detection_direction: above_expected}
    memory: {expr: memory_mib}
    cache_hits: {expr: cache_hit_percent}
    cpu: {expr: cpu_percent}
    load: {expr: host_load}
    gpus: {expr: sum by (project) (gpus_in_use), min_dev_from_expected: 4}
schedulers:
  live: {infer_every: 1m, fit_window: 21d, fit_every: 1000d}
models:
  default: {class: adaptive, queries: all}
writer: {class: scrape}

rating:
  scope_label: project
  timezone: UTC
  start: $START
  wait: 0s
  meters:
    instance: {query: instance_running, unit: Hours, step: 5m}
    gpu: {query: gpus_in_use, unit: GPU-Hours, step: 5m}
    storage: {query: volume_gib, unit: GiB-Hours, step: 5m}
    egress: {query: egress_bytes_total, kind: counter, unit: GB, factor: 1e-9, step: 5m}
  currency: USD
  prices:
    - {meter: instance, price: 0.06, match: {flavor: small}}
    - {meter: instance, price: 0.24, match: {flavor: large}}
    - {meter: instance, price: 0.30, match: {flavor: large}, from: $DEARER}
    - {meter: instance, price: 0.72, match: {flavor: xlarge}}
    - {meter: gpu, price: 2.40, match: {model: A100}}
    - {meter: gpu, price: 0.90, match: {model: L4}}
    - {meter: storage, price: 0.00015}
    - {meter: egress, price: 0.05}
  budgets: {research: 12500, storefront: 8000, analytics: 4200, search: 7000, payments: 3000}
