# For a stock Prometheus, which scrapes the latest scores from /scores (see docs/writing.md).
reader:
  class: prometheus
  datasource_url: http://localhost:9090
  sampling_period: 30s
  queries:
    scrape_duration:
      expr: scrape_duration_seconds
      detection_direction: above_expected

schedulers:
  live:
    infer_every: 30s
    fit_window: 2h
    fit_every: 1000d

models:
  recent:
    class: rolling_quantile
    quantile: 0.99
    window_steps: 240
    iqr_threshold: 2
    provide_series: [anomaly_score, yhat]

writer:
  class: scrape

server:
  addr: 127.0.0.1  # Any other address needs access_token or access_token_file.
  port: 8490
