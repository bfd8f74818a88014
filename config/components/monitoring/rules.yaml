# Gauges are taken with max, since two replicas can both be scraped as leader across a handover.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: taintkeeper
  namespace: taintkeeper-system
spec:
  groups:
  - name: taintkeeper
    rules:
    - alert: TaintkeeperLeaseOverdue
      expr: max by (lease, owner) (taintkeeper_lease_expiration_timestamp_seconds) < time()
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: Lease {{ $labels.lease }} of {{ $labels.owner }} is past its end and still holds nodes.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperleaseoverdue
    - alert: TaintkeeperLeaseExpiringSoon
      expr: 0 < max by (lease, owner) (taintkeeper_lease_expiration_timestamp_seconds) - time() <= 15 * 60
      labels:
        severity: info
      annotations:
        summary: Lease {{ $labels.lease }} of {{ $labels.owner }} ends within 15 minutes.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperleaseexpiringsoon
    - alert: TaintkeeperDrainBlocked
      expr: sum by (lease) (taintkeeper_pods_blocked) > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Lease {{ $labels.lease }} has waited 15 minutes for pods that cannot leave.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperdrainblocked
    - alert: TaintkeeperWindowHalted
      expr: max by (window) (taintkeeper_window_halted) == 1
      for: 1m
      labels:
        severity: warning
      annotations:
        summary: Window {{ $labels.window }} begins no node until someone deals with a failure.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwindowhalted
    # A miss is counted as the operator starts, so the series is often born above zero, where increase() is blind.
    - alert: TaintkeeperWindowMissed
      expr: |
        max by (window) (
          increase(taintkeeper_window_runs_total{result="Missed"}[1h]) > 0
          or (taintkeeper_window_runs_total{result="Missed"} > 0
              unless last_over_time(taintkeeper_window_runs_total{result="Missed"}[1h] offset 1h))
        )
      labels:
        severity: warning
      annotations:
        summary: Window {{ $labels.window }} missed an opening while the operator was down.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwindowmissed
    - alert: TaintkeeperStaleTaints
      expr: max(taintkeeper_findings{check="stale-taint"}) > 0
      for: 1h
      labels:
        severity: info
      annotations:
        summary: Nodes carry old taints that nobody owns.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperstaletaints
    - alert: TaintkeeperPodsPendingOnTaints
      expr: max(taintkeeper_findings{check="pending-on-taints"}) > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Taints keep pods from being scheduled.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperpodspendingontaints
    - alert: TaintkeeperTaintsFlapping
      expr: sum by (node) (max by (node, source) (rate(taintkeeper_taint_changes_total[2m]))) * 60 > 5
      labels:
        severity: warning
      annotations:
        summary: The taints of node {{ $labels.node }} change more than five times a minute.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeepertaintsflapping
    # The counter is the controller manager's. Pods that go just after a lease has written a taint were planned.
    - alert: TaintkeeperUnplannedEvictions
      expr: |
        sum(rate(taint_eviction_controller_pod_deletions_total[2m])) * 60 > 3
        unless on () (
          increase(taintkeeper_taint_changes_total{source="lease"}[5m]) > 0
          or (taintkeeper_taint_changes_total{source="lease"} > 0
              unless last_over_time(taintkeeper_taint_changes_total{source="lease"}[1h] offset 5m))
        )
      labels:
        severity: warning
      annotations:
        summary: Kubernetes deletes more than three pods a minute for NoExecute taints, budgets ignored.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperunplannedevictions
    # Only the API server can count the calls that never arrive.
    - alert: TaintkeeperWebhookFailing
      expr: |
        sum(rate(taintkeeper_admissions_total{result="error"}[5m])) > 0
        or sum(rate(apiserver_admission_webhook_fail_open_count{name=~"pods-.*[.]taintkeeper[.]io"}[5m])) > 0
        or sum(rate(apiserver_admission_webhook_rejection_count{name=~"pods-.*[.]taintkeeper[.]io",error_type="calling_webhook_error"}[5m])) > 0
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: New pods of TolerationPolicies are refused, or admitted without their tolerations.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwebhookfailing
    # Only the leader exports this, so replicas that are up but do not lead count as absent too.
    - alert: TaintkeeperOperatorAbsent
      expr: absent(taintkeeper_nodes_held)
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: No Taintkeeper operator leads, so no lease ends and no window opens.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperoperatorabsent
