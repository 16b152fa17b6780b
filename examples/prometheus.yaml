# Reads from Prometheus and writes back by remote write.
# Start Prometheus with --web.enable-remote-write-receiver, or see scrape.yaml.
reader:
  class: prometheus
  datasource_url: http://localhost:9090
  sampling_period: 30s
  queries:
    request_rate:
      expr: sum by (handler) (rate(prometheus_http_requests_total[2m]))
      data_range: [0, inf]

schedulers:
  live:
    infer_every: 30s
    fit_window: 6h
    fit_every: 1h

models:
  mad:
    class: mad_online
    threshold: 5
    clip_predictions: true  # A rate's band never goes below 0.

writer:
  class: prometheus
  datasource_url: http://localhost:9090
