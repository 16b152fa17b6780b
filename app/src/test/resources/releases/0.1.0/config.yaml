reader: {datasource_url: 'http://127.0.0.1:18430', sampling_period: 1h, queries: {gpus: {expr: gpus}}}
schedulers: {live: {infer_every: 1h, fit_window: 14d, fit_every: 1000d}}
models: {adaptive: {class: adaptive}, zscore: {class: zscore_online}}
writer: {datasource_url: 'http://127.0.0.1:18430'}
rating:
  scope_label: team
  timezone: UTC
  period: 1d
  currency: EUR
  meters: {gpu: {query: gpus, unit: GPU-Hours, step: 1h}}
  prices: [{meter: gpu, price: 1.2345678901234567890123}]
