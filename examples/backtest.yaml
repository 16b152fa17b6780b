# Replays a past week with two models, writes their scores to a file, and exits.
reader:
  datasource_url: http://localhost:8428
  sampling_period: 5m
  queries:
    load:
      expr: node_load5

schedulers:
  one_week:
    class: backtesting
    from_iso: 2026-03-02T00:00:00Z  # Choose a range that your server still holds.
    to_iso: 2026-03-09T00:00:00Z
    fit_window: 3d
    fit_every: 1d
    inference_only: true  # Score the whole range; the first fit reads what precedes it.

models:
  zscore:
    class: zscore_online
    z_threshold: 3
  mad:
    class: mad_online
    threshold: 5

writer:
  class: file
  path: backtest.csv
