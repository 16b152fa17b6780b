# Watches and bills a VictoriaMetrics that scrapes itself. Steps are seconds, so that a try is short.
reader:
  datasource_url: '%{URL}'
  sampling_period: 1s
  queries:
    memory: {expr: process_resident_memory_bytes}
schedulers:
  live: {infer_every: 1s, fit_window: 5m, fit_every: 1000d}
models:
  zscore: {class: zscore_online}
writer:
  datasource_url: '%{URL}'
rating:
  scope_label: job
  currency: EUR
  period: 1m
  meters:
    memory: {query: process_resident_memory_bytes, unit: GiB-Hours, step: 1s, factor: 1/1073741824}
  prices:
    - {meter: memory, price: 0.50}
