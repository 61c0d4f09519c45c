# Alert rules for Prometheus. docs/operations.md says what to do about each.
groups:
  - name: ladder
    rules:
      - alert: LadderDown
        expr: up{job="ladder"} == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: The server does not answer.
      - alert: LadderStoreFailed
        expr: ladder_store_failed == 1
        for: 0m
        labels: { severity: page }
        annotations:
          summary: A disk failure has stopped all writes.
      - alert: LadderReplicaStale
        expr: ladder_ready == 0 and ladder_store_failed == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A replica is out of contact or far behind.
      - alert: LadderDiskLow
        expr: ladder_disk_free_bytes < ladder_disk_used_bytes + 2^30
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: The disk has too little room to rewrite the store.
      - alert: LadderWritersStalled
        expr: rate(ladder_stall_seconds_total[5m]) > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Writers are waiting for checkpoints.
      - alert: LadderBackupOverdue
        expr: time() - ladder_backup_timestamp_seconds > 2 * ladder_backup_interval_seconds
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: No backup has been made for two periods.
      - alert: LadderSeasonUnpaid
        expr: ladder_oldest_unpaid_season_seconds > 86400
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: A sealed season ended a day ago and is not paid.
      - alert: LadderSignInsFailing
        expr: rate(ladder_failed_sign_ins_total[5m]) > 0.2
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Someone keeps giving a wrong secret.
