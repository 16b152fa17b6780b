# An alert for each series whose anomaly lasts. It suits a few hundred series.
groups:
  - name: tallywatch-anomalies
    rules:
      - alert: Anomaly
        expr: anomaly_score > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.for }} is anomalous, with a score of {{ $value | humanize }}"
