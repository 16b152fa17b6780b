# Pages on anomalies that are strong, lasting or widespread, once for each service.
# A service is the series that share job, namespace and service, or those of them that they have.
groups:
  - name: tallywatch-anomalies
    # The counts below are of this group's evaluations, so the interval must stay as it is.
    interval: 1m
    rules:
      # Sensitivity and muting. The first line that matches a series counts, so add yours on top:
      #   0 * last_over_time(anomaly_score{env="dev"}[6m30s]) or
      - record: series:anomaly_score:weighted
        expr: |
          (
            0 * last_over_time(anomaly_score{paging="off"}[6m30s]) or
            0.5 * last_over_time(anomaly_score{paging="low"}[6m30s]) or
            1.5 * last_over_time(anomaly_score{paging="high"}[6m30s]) or
            1 * last_over_time(anomaly_score[6m30s])
          ) > 0.25

      # The share of a service's requests, errors or latency that has been 15% off for 5 minutes.
      - record: query:anomaly_score:shifted
        expr: |
          avg by (job, namespace, service, for) (
            (
              count_over_time(series:anomaly_score:weighted{for=~".*(requests|errors|latency).*"}[5m30s]) >= 5
              and abs(last_over_time(y[6m30s]) - last_over_time(yhat[6m30s])) > 0.15 * abs(last_over_time(yhat[6m30s]))
            ) > bool 0
            or 0 * last_over_time(anomaly_score{for=~".*(requests|errors|latency).*"}[6m30s])
          )

      # Strong: far out for 8 minutes. Lasting: odd for 11. Neither counts while it is fading, as
      # the wake of a restart does.
      # Widespread: most of a service is shifted for 10 minutes, as it was not all last week.
      - record: service:anomaly_score:incident
        expr: |
          max by (job, namespace, service) (
            (
              last_over_time(series:anomaly_score:weighted[1m30s]) > 1.2
              and last_over_time(series:anomaly_score:weighted[1m30s]) > 0.99 * avg_over_time(series:anomaly_score:weighted[10m30s])
              and (
                min_over_time(series:anomaly_score:weighted[7m30s]) > 3
                and count_over_time(series:anomaly_score:weighted[8m30s]) >= 8
                or min_over_time(series:anomaly_score:weighted[10m30s]) > 0.8
                and count_over_time(series:anomaly_score:weighted[11m30s]) >= 11
              )
            ) or (
              min_over_time(query:anomaly_score:shifted[5m30s]) > 0.6
              and max_over_time(query:anomaly_score:shifted[7d] offset 1h) <= 0.6
              and count_over_time(query:anomaly_score:shifted[7d] offset 1h) >= 1380
            )
          )

      # Five services with an incident, or five and a tenth of all on their way to one.
      - record: fleet:anomaly_score:services
        expr: |
          count(max_over_time(service:anomaly_score:incident[10m30s])) >= 5
          or (
            count(count by (job, namespace, service) (
              min_over_time(series:anomaly_score:weighted[4m30s]) > 1
              and count_over_time(series:anomaly_score:weighted[5m30s]) >= 5
            )) >= 5
          ) > 0.1 * count(count by (job, namespace, service) (last_over_time(anomaly_score[6m30s])))

      # Both go on for an hour after the last sign, so that what flickers pages once.
      - alert: AnomalyIncident
        expr: |
          max_over_time(service:anomaly_score:incident[60m30s])
          unless on () max_over_time(fleet:anomaly_score:services[90m30s])
        labels: {severity: page}
        annotations:
          summary: 'Abnormal:{{ range $name, $part := $labels }}{{ if or (eq $name "job") (eq $name "namespace") (eq $name "service") }} {{ $name }}={{ $part }}{{ end }}{{ end }}'
          chart: 'http://localhost:8490/#/now?search={{ or $labels.service $labels.namespace $labels.job "" | urlquery }}'

      - alert: AnomalyAcrossServices
        expr: |
          max_over_time(fleet:anomaly_score:services[90m30s])
          and on () max_over_time(service:anomaly_score:incident[60m30s])
        labels: {severity: page}
        annotations:
          summary: '{{ $value }} services are abnormal at once'
          chart: 'http://localhost:8490/#/now'
