# Unit tests for promtool. The Go test puts the PrometheusRule's spec beside this file, as rules.json.
# Time begins at zero, and each series has a sample a minute.
rule_files: [rules.json]
tests:
- name: a lease that ends at 30m and holds on is announced, then overdue; one released on time is never overdue
  interval: 1m
  input_series:
  - series: 'taintkeeper_lease_expiration_timestamp_seconds{lease="disk",owner="storage"}'
    values: '1800x60'
  - series: 'taintkeeper_lease_expiration_timestamp_seconds{lease="brief",owner="web"}'
    values: '300x5 stale'
  alert_rule_test:
  - {eval_time: 14m, alertname: TaintkeeperLeaseExpiringSoon, exp_alerts: []}
  - eval_time: 16m
    alertname: TaintkeeperLeaseExpiringSoon
    exp_alerts:
    - exp_labels: {lease: disk, owner: storage, severity: info}
      exp_annotations:
        summary: Lease disk of storage ends within 15 minutes.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperleaseexpiringsoon
  - {eval_time: 31m, alertname: TaintkeeperLeaseExpiringSoon, exp_alerts: []}
  - {eval_time: 34m, alertname: TaintkeeperLeaseOverdue, exp_alerts: []}
  - eval_time: 37m
    alertname: TaintkeeperLeaseOverdue
    exp_alerts:
    - exp_labels: {lease: disk, owner: storage, severity: warning}
      exp_annotations:
        summary: Lease disk of storage is past its end and still holds nodes.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperleaseoverdue

- name: a drain stays blocked as the reason changes; a short wait is no alert
  interval: 1m
  input_series:
  - series: 'taintkeeper_pods_blocked{lease="disk",reason="DisruptionBudget"}'
    values: '1x9 stale'
  - series: 'taintkeeper_pods_blocked{lease="disk",reason="Terminating"}'
    values: '_x10 1x20'
  - series: 'taintkeeper_pods_blocked{lease="brief",reason="DisruptionBudget"}'
    values: '3x5 stale'
  alert_rule_test:
  - {eval_time: 14m, alertname: TaintkeeperDrainBlocked, exp_alerts: []}
  - eval_time: 16m
    alertname: TaintkeeperDrainBlocked
    exp_alerts:
    - exp_labels: {lease: disk, severity: warning}
      exp_annotations:
        summary: Lease disk has waited 15 minutes for pods that cannot leave.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperdrainblocked

- name: a halted window alerts until it goes on
  interval: 1m
  input_series:
  - series: 'taintkeeper_window_halted{window="patch"}'
    values: '0x4 1x5 0x5'
  alert_rule_test:
  - {eval_time: 4m, alertname: TaintkeeperWindowHalted, exp_alerts: []}
  - eval_time: 7m
    alertname: TaintkeeperWindowHalted
    exp_alerts:
    - exp_labels: {window: patch, severity: warning}
      exp_annotations:
        summary: Window patch begins no node until someone deals with a failure.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwindowhalted
  - {eval_time: 12m, alertname: TaintkeeperWindowHalted, exp_alerts: []}

- name: a miss that a new replica reports at its start alerts for an hour, and so does a later one
  interval: 1m
  input_series:
  - series: 'taintkeeper_window_runs_total{window="patch",result="Missed"}'
    values: '_x10 1x139 2x10'
  - series: 'taintkeeper_window_runs_total{window="patch",result="Succeeded"}'
    values: '0+1x160'
  alert_rule_test:
  - {eval_time: 9m, alertname: TaintkeeperWindowMissed, exp_alerts: []}
  - eval_time: 11m
    alertname: TaintkeeperWindowMissed
    exp_alerts:
    - exp_labels: {window: patch, severity: warning}
      exp_annotations:
        summary: Window patch missed an opening while the operator was down.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwindowmissed
  - {eval_time: 75m, alertname: TaintkeeperWindowMissed, exp_alerts: []}
  - eval_time: 152m
    alertname: TaintkeeperWindowMissed
    exp_alerts:
    - exp_labels: {window: patch, severity: warning}
      exp_annotations:
        summary: Window patch missed an opening while the operator was down.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwindowmissed

- name: findings alert once they last
  interval: 1m
  input_series:
  - series: 'taintkeeper_findings{check="stale-taint"}'
    values: '0x9 2x80'
  - series: 'taintkeeper_findings{check="pending-on-taints"}'
    values: '0x4 1x30 0x50'
  - series: 'taintkeeper_findings{check="unowned-taint"}'
    values: '9x90'
  alert_rule_test:
  - {eval_time: 69m, alertname: TaintkeeperStaleTaints, exp_alerts: []}
  - eval_time: 71m
    alertname: TaintkeeperStaleTaints
    exp_alerts:
    - exp_labels: {severity: info}
      exp_annotations:
        summary: Nodes carry old taints that nobody owns.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperstaletaints
  - {eval_time: 19m, alertname: TaintkeeperPodsPendingOnTaints, exp_alerts: []}
  - eval_time: 21m
    alertname: TaintkeeperPodsPendingOnTaints
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations:
        summary: Taints keep pods from being scheduled.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperpodspendingontaints
  - {eval_time: 40m, alertname: TaintkeeperPodsPendingOnTaints, exp_alerts: []}

- name: six changes a minute from two sources are flapping, and five are not
  interval: 1m
  input_series:
  - series: 'taintkeeper_taint_changes_total{node="worker-1",source="lease"}'
    values: '0+3x10'
  - series: 'taintkeeper_taint_changes_total{node="worker-1",source="other"}'
    values: '0+3x10'
  - series: 'taintkeeper_taint_changes_total{node="worker-2",source="other"}'
    values: '0+5x10'
  alert_rule_test:
  - eval_time: 5m
    alertname: TaintkeeperTaintsFlapping
    exp_alerts:
    - exp_labels: {node: worker-1, severity: warning}
      exp_annotations:
        summary: The taints of node worker-1 change more than five times a minute.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeepertaintsflapping

- name: four taint evictions a minute alert, except just after a lease has written a taint
  interval: 1m
  input_series:
  - series: 'taint_eviction_controller_pod_deletions_total'
    values: '0+3x9 31+4x40'
  - series: 'taintkeeper_taint_changes_total{node="worker-1",source="lease"}'
    values: '_x20 1x14 2x15'
  alert_rule_test:
  - {eval_time: 8m, alertname: TaintkeeperUnplannedEvictions, exp_alerts: []}
  - eval_time: 15m
    alertname: TaintkeeperUnplannedEvictions
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations:
        summary: Kubernetes deletes more than three pods a minute for NoExecute taints, budgets ignored.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperunplannedevictions
  - {eval_time: 22m, alertname: TaintkeeperUnplannedEvictions, exp_alerts: []}
  - eval_time: 30m
    alertname: TaintkeeperUnplannedEvictions
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations:
        summary: Kubernetes deletes more than three pods a minute for NoExecute taints, budgets ignored.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperunplannedevictions
  - {eval_time: 37m, alertname: TaintkeeperUnplannedEvictions, exp_alerts: []}

- name: the webhook fails inside the operator, then unreached and ignored, then unreached and refusing
  interval: 1m
  input_series:
  - series: 'taintkeeper_admissions_total{result="error"}'
    values: '0+1x10 10x60'
  - series: 'apiserver_admission_webhook_fail_open_count{name="pods-1.taintkeeper.io"}'
    values: '0x19 1+1x10 11x40'
  - series: 'apiserver_admission_webhook_rejection_count{name="pods-2.taintkeeper.io",error_type="calling_webhook_error"}'
    values: '0x39 1+1x10 11x20'
  - series: 'apiserver_admission_webhook_fail_open_count{name="pods.example.com"}'
    values: '0+1x70'
  alert_rule_test:
  - {eval_time: 4m, alertname: TaintkeeperWebhookFailing, exp_alerts: []}
  - eval_time: 8m
    alertname: TaintkeeperWebhookFailing
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations:
        summary: New pods of TolerationPolicies are refused, or admitted without their tolerations.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwebhookfailing
  - {eval_time: 18m, alertname: TaintkeeperWebhookFailing, exp_alerts: []}
  - eval_time: 28m
    alertname: TaintkeeperWebhookFailing
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations:
        summary: New pods of TolerationPolicies are refused, or admitted without their tolerations.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwebhookfailing
  - {eval_time: 38m, alertname: TaintkeeperWebhookFailing, exp_alerts: []}
  - eval_time: 48m
    alertname: TaintkeeperWebhookFailing
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations:
        summary: New pods of TolerationPolicies are refused, or admitted without their tolerations.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwebhookfailing
  - {eval_time: 60m, alertname: TaintkeeperWebhookFailing, exp_alerts: []}

- name: a handover is no absence
  interval: 1m
  input_series:
  - series: 'taintkeeper_nodes_held{pod="a"}'
    values: '0x4 stale'
  - series: 'taintkeeper_nodes_held{pod="b"}'
    values: '_x7 0x12 stale'
  alert_rule_test:
  - {eval_time: 11m, alertname: TaintkeeperOperatorAbsent, exp_alerts: []}
  - {eval_time: 24m, alertname: TaintkeeperOperatorAbsent, exp_alerts: []}
  - eval_time: 26m
    alertname: TaintkeeperOperatorAbsent
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations:
        summary: No Taintkeeper operator leads, so no lease ends and no window opens.
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperoperatorabsent
