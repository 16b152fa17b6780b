# promtool test rules deploy/alerts/costs-test.yaml
rule_files: [costs.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'tallywatch_cost_excess{scope="a", type="gpu", currency="EUR"}', values: 600x70}
      - {series: 'tallywatch_cost_excess{scope="a", type="disk", currency="EUR"}', values: 3x70}
      - {series: 'tallywatch_cost_excess{scope="b", type="gpu", currency="EUR"}', values: 0x70}
      - {series: 'tallywatch_month_forecast{scope="a", currency="EUR"}', values: 12000x70}
      - {series: 'tallywatch_month_forecast{scope="b", currency="EUR"}', values: 900x70}
      - {series: 'tallywatch_month_spent{scope="a", currency="EUR"}', values: 5000x70}
      - {series: 'tallywatch_month_spent{scope="b", currency="EUR"}', values: 700x70}
      - {series: 'tallywatch_budget{scope="a", currency="EUR"}', values: 10000x70}
      - {series: 'tallywatch_budget{scope="b", currency="EUR"}', values: 500x70}
      - {series: 'tallywatch_budget_overrun_timestamp_seconds{scope="a", currency="EUR"}', values: 1780272000x70}
      - {series: 'tallywatch_budget_overrun_timestamp_seconds{scope="b", currency="EUR"}', values: 1780272000x70}
      - {series: 'tallywatch_billing_flags{scope="a", type="gpu", kind="reset"}', values: 1x70}
      - {series: 'tallywatch_billing_flags{scope="b", type="disk", kind="quiet"}', values: 1x70}
    promql_expr_test:
      - expr: count by (alertname, scope, type) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="CostAnomaly", scope="a", type="gpu"}', value: 1}
          - {labels: '{alertname="BudgetExceeded", scope="b"}', value: 1}
          - {labels: '{alertname="BudgetOverrunLikely", scope="a"}', value: 1}
          - {labels: '{alertname="MeterQuiet", scope="b", type="disk"}', value: 1}
