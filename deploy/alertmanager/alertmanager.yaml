# One notification for each incident. Put your own pager into the receiver.
route:
  receiver: quiet
  group_by: [alertname, job, namespace, service]
  # Long enough for the alert on many services to overtake those on each.
  group_wait: 1m
  group_interval: 5m
  repeat_interval: 12h
  routes:
    # To mute by label, add a route above this one:
    # - {receiver: quiet, matchers: ['namespace =~ "dev|staging"']}
    - receiver: pager
      matchers: ['severity =~ "page|critical"']

inhibit_rules:
  - source_matchers: ['alertname = "AnomalyAcrossServices"']
    target_matchers: ['alertname = "AnomalyIncident"']

receivers:
  - name: quiet
  - name: pager
    webhook_configs:
      - url: http://localhost:5001/
        send_resolved: false
