# Fixed limits for a node exporter's hosts: what is bad however usual it has become.
groups:
  - name: tallywatch-hosts
    rules:
      - alert: HostMemoryLow
        expr: node_memory_MemAvailable_bytes / node_memory_MemTotal_bytes < 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of its memory left"
      - alert: HostDiskNearlyFull
        expr: node_filesystem_avail_bytes / node_filesystem_size_bytes < 0.05 and node_filesystem_readonly == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.mountpoint }} on {{ $labels.instance }} has {{ $value | humanizePercentage }} left"
      - alert: HostCpuSaturated
        expr: avg without (cpu, mode) (rate(node_cpu_seconds_total{mode="idle"}[5m])) < 0.05
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has been idle under 5% of the time for 30 minutes"
