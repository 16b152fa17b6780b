# Alert rules on the costs that tallywatch writes, for Prometheus or vmalert. See docs/costs.md.
groups:
  - name: tallywatch-costs
    rules:
      # Relative to the scope's own month, so that it suits any currency and size.
      - alert: CostAnomaly
        expr: >-
          last_over_time(tallywatch_cost_excess[10m])
          > on (scope) group_left () 0.005 * max by (scope) (last_over_time(tallywatch_month_forecast[10m]))
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.type }} in {{ $labels.scope }} has cost {{ $value | humanize }} {{ $labels.currency }} more than expected"
          description: It is still going on. 'tallywatch costs anomalies' names the resources.
      - alert: BudgetExceeded
        expr: last_over_time(tallywatch_month_spent[10m]) > last_over_time(tallywatch_budget[10m])
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.scope }} has spent {{ $value | humanize }} {{ $labels.currency }}, which is over its budget"
          description: "'tallywatch costs change --month this-month' says what moved."
      - alert: BudgetOverrunLikely
        expr: >-
          last_over_time(tallywatch_budget_overrun_timestamp_seconds[10m])
          unless last_over_time(tallywatch_month_spent[10m]) > last_over_time(tallywatch_budget[10m])
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.scope }} is likely to pass its budget on {{ $value | humanizeTimestamp }}"
          description: The forecast takes any anomaly to go on. 'tallywatch costs budgets' gives its range.
      - alert: MeterQuiet
        expr: last_over_time(tallywatch_billing_flags{kind="quiet"}[10m]) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The steady {{ $labels.type }} usage of {{ $labels.scope }} has stopped"
          description: Unless it was given up, its exporter is down and the usage goes unbilled.
