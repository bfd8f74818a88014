{{/* Generated from config/ by make generate. Do not edit. */}}
{{- if .Values.monitoring.enabled }}
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  name: taintkeeper-scraper
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: taintkeeper-scraper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: taintkeeper-metrics-reader
subjects:
- kind: ServiceAccount
  name: taintkeeper-scraper
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: v1
data:
  taintkeeper.json: |
    {
      "uid": "taintkeeper",
      "title": "Taintkeeper",
      "tags": ["kubernetes", "nodes"],
      "schemaVersion": 39,
      "refresh": "30s",
      "time": {"from": "now-6h", "to": "now"},
      "templating": {"list": [{"name": "datasource", "label": "Data source", "type": "datasource", "query": "prometheus"}]},
      "panels": [
        {
          "id": 1,
          "type": "stat",
          "title": "Nodes held",
          "gridPos": {"x": 0, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "max(taintkeeper_nodes_held)", "instant": true}],
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "blue", "value": null}]}}}
        },
        {
          "id": 2,
          "type": "stat",
          "title": "Leases in force",
          "gridPos": {"x": 4, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum(max by (phase) (taintkeeper_leases{phase=~\"Active|Draining|Drained|Overdue\"}))", "instant": true}],
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "blue", "value": null}]}}}
        },
        {
          "id": 3,
          "type": "stat",
          "title": "Leases overdue",
          "gridPos": {"x": 8, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "max(taintkeeper_leases{phase=\"Overdue\"})", "instant": true}],
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "red", "value": 1}]}}}
        },
        {
          "id": 4,
          "type": "stat",
          "title": "Pods blocking a drain",
          "gridPos": {"x": 12, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum(max by (lease, reason) (taintkeeper_pods_blocked)) or 0 * max(taintkeeper_nodes_held)", "instant": true}],
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "red", "value": 1}]}}}
        },
        {
          "id": 5,
          "type": "stat",
          "title": "Windows halted",
          "gridPos": {"x": 16, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum(max by (window) (taintkeeper_window_halted)) or 0 * max(taintkeeper_nodes_held)", "instant": true}],
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "red", "value": 1}]}}}
        },
        {
          "id": 6,
          "type": "stat",
          "title": "Stale taints",
          "gridPos": {"x": 20, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "max(taintkeeper_findings{check=\"stale-taint\"})", "instant": true}],
          "fieldConfig": {"defaults": {"thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "red", "value": 1}]}}}
        },
        {
          "id": 7,
          "type": "table",
          "title": "What is held, by whom, until when",
          "gridPos": {"x": 0, "y": 4, "w": 14, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "max by (lease, owner) (taintkeeper_lease_expiration_timestamp_seconds) * 1000", "instant": true, "format": "table"}],
          "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true}, "renameByName": {"Value": "until"}}}],
          "options": {"sortBy": [{"displayName": "until", "desc": false}]},
          "description": "Leases that have an end and have not expired. kubectl taintkeeper list adds their nodes, and the permanent leases.",
          "fieldConfig": {"defaults": {}, "overrides": [{"matcher": {"id": "byName", "options": "until"}, "properties": [{"id": "unit", "value": "dateTimeAsIso"}]}]}
        },
        {
          "id": 8,
          "type": "table",
          "title": "What is stuck",
          "gridPos": {"x": 14, "y": 4, "w": 10, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "max by (lease, reason) (taintkeeper_pods_blocked)", "instant": true, "format": "table"}],
          "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true}, "renameByName": {"Value": "pods"}}}],
          "options": {"sortBy": [{"displayName": "pods", "desc": true}]}
        },
        {
          "id": 9,
          "type": "table",
          "title": "Nodes of open or halted windows",
          "gridPos": {"x": 0, "y": 12, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "max by (window, state) (taintkeeper_window_nodes) and on (window) (taintkeeper_window_open == 1 or taintkeeper_window_halted == 1)", "instant": true, "format": "table"}],
          "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true}, "renameByName": {"Value": "nodes"}}}],
          "options": {"sortBy": [{"displayName": "nodes", "desc": true}]}
        },
        {
          "id": 10,
          "type": "table",
          "title": "Audit findings",
          "gridPos": {"x": 8, "y": 12, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "max by (check) (taintkeeper_findings) > 0", "instant": true, "format": "table"}],
          "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true}, "renameByName": {"Value": "findings"}}}],
          "options": {"sortBy": [{"displayName": "findings", "desc": true}]}
        },
        {
          "id": 11,
          "type": "table",
          "title": "Most tainted nodes",
          "gridPos": {"x": 16, "y": 12, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "topk(20, max by (node) (taintkeeper_node_taints) > 0)", "instant": true, "format": "table"}],
          "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true}, "renameByName": {"Value": "taints"}}}],
          "options": {"sortBy": [{"displayName": "taints", "desc": true}]}
        },
        {
          "id": 12,
          "type": "timeseries",
          "title": "Leases by phase",
          "gridPos": {"x": 0, "y": 20, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "max by (phase) (taintkeeper_leases)", "legendFormat": "{{ "{{" }}phase}}"}]
        },
        {
          "id": 13,
          "type": "timeseries",
          "title": "Evictions a minute",
          "gridPos": {"x": 8, "y": 20, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum by (result) (rate(taintkeeper_evictions_total[$__rate_interval])) * 60", "legendFormat": "{{ "{{" }}result}}"}]
        },
        {
          "id": 14,
          "type": "timeseries",
          "title": "Time from deadline to eviction, 99th percentile",
          "gridPos": {"x": 16, "y": 20, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "histogram_quantile(0.99, sum by (le) (rate(taintkeeper_eviction_delay_seconds_bucket[$__rate_interval])))", "legendFormat": "delay"}],
          "fieldConfig": {"defaults": {"unit": "s"}}
        },
        {
          "id": 15,
          "type": "timeseries",
          "title": "Taint changes a minute",
          "gridPos": {"x": 0, "y": 28, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum by (source) (max by (node, source) (rate(taintkeeper_taint_changes_total[$__rate_interval]))) * 60", "legendFormat": "{{ "{{" }}source}}"}]
        },
        {
          "id": 16,
          "type": "timeseries",
          "title": "Clean-ups a minute",
          "gridPos": {"x": 8, "y": 28, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum by (kind) (rate(taintkeeper_cleanups_total[$__rate_interval])) * 60", "legendFormat": "{{ "{{" }}kind}}"}]
        },
        {
          "id": 17,
          "type": "timeseries",
          "title": "Admissions a minute",
          "gridPos": {"x": 16, "y": 28, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum by (result) (rate(taintkeeper_admissions_total[$__rate_interval])) * 60", "legendFormat": "{{ "{{" }}result}}"}]
        }
      ]
    }
kind: ConfigMap
metadata:
  labels:
    grafana_dashboard: "1"
  name: taintkeeper-dashboard
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    kubernetes.io/service-account.name: taintkeeper-scraper
  name: taintkeeper-scraper
  namespace: {{ .Release.Namespace | toJson }}
type: kubernetes.io/service-account-token
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
  labels: {{ .Values.monitoring.labels | toJson }}
spec:
  groups:
  - name: taintkeeper
    rules:
    - alert: TaintkeeperLeaseOverdue
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperleaseoverdue
        summary: Lease {{ "{{" }} $labels.lease }} of {{ "{{" }} $labels.owner }} is past its end and still holds nodes.
      expr: max by (lease, owner) (taintkeeper_lease_expiration_timestamp_seconds) < time()
      for: 5m
      labels:
        severity: warning
    - alert: TaintkeeperLeaseExpiringSoon
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperleaseexpiringsoon
        summary: Lease {{ "{{" }} $labels.lease }} of {{ "{{" }} $labels.owner }} ends within 15 minutes.
      expr: 0 < max by (lease, owner) (taintkeeper_lease_expiration_timestamp_seconds) - time() <= 15 * 60
      labels:
        severity: info
    - alert: TaintkeeperDrainBlocked
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperdrainblocked
        summary: Lease {{ "{{" }} $labels.lease }} has waited 15 minutes for pods that cannot leave.
      expr: sum by (lease) (taintkeeper_pods_blocked) > 0
      for: 15m
      labels:
        severity: warning
    - alert: TaintkeeperWindowHalted
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwindowhalted
        summary: Window {{ "{{" }} $labels.window }} begins no node until someone deals with a failure.
      expr: max by (window) (taintkeeper_window_halted) == 1
      for: 1m
      labels:
        severity: warning
    - alert: TaintkeeperWindowMissed
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwindowmissed
        summary: Window {{ "{{" }} $labels.window }} missed an opening while the operator was down.
      expr: |
        max by (window) (
          increase(taintkeeper_window_runs_total{result="Missed"}[1h]) > 0
          or (taintkeeper_window_runs_total{result="Missed"} > 0
              unless last_over_time(taintkeeper_window_runs_total{result="Missed"}[1h] offset 1h))
        )
      labels:
        severity: warning
    - alert: TaintkeeperStaleTaints
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperstaletaints
        summary: Nodes carry old taints that nobody owns.
      expr: max(taintkeeper_findings{check="stale-taint"}) > 0
      for: 1h
      labels:
        severity: info
    - alert: TaintkeeperPodsPendingOnTaints
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperpodspendingontaints
        summary: Taints keep pods from being scheduled.
      expr: max(taintkeeper_findings{check="pending-on-taints"}) > 0
      for: 15m
      labels:
        severity: warning
    - alert: TaintkeeperTaintsFlapping
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeepertaintsflapping
        summary: The taints of node {{ "{{" }} $labels.node }} change more than five times a minute.
      expr: sum by (node) (max by (node, source) (rate(taintkeeper_taint_changes_total[2m]))) * 60 > 5
      labels:
        severity: warning
    - alert: TaintkeeperUnplannedEvictions
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperunplannedevictions
        summary: Kubernetes deletes more than three pods a minute for NoExecute taints, budgets ignored.
      expr: |
        sum(rate(taint_eviction_controller_pod_deletions_total[2m])) * 60 > 3
        unless on () (
          increase(taintkeeper_taint_changes_total{source="lease"}[5m]) > 0
          or (taintkeeper_taint_changes_total{source="lease"} > 0
              unless last_over_time(taintkeeper_taint_changes_total{source="lease"}[1h] offset 5m))
        )
      labels:
        severity: warning
    - alert: TaintkeeperWebhookFailing
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperwebhookfailing
        summary: New pods of TolerationPolicies are refused, or admitted without their tolerations.
      expr: |
        sum(rate(taintkeeper_admissions_total{result="error"}[5m])) > 0
        or sum(rate(apiserver_admission_webhook_fail_open_count{name=~"pods-.*[.]taintkeeper[.]io"}[5m])) > 0
        or sum(rate(apiserver_admission_webhook_rejection_count{name=~"pods-.*[.]taintkeeper[.]io",error_type="calling_webhook_error"}[5m])) > 0
      for: 5m
      labels:
        severity: critical
    - alert: TaintkeeperOperatorAbsent
      annotations:
        runbook_url: https://github.com/taintkeeper/taintkeeper/blob/main/docs/monitoring.md#taintkeeperoperatorabsent
        summary: No Taintkeeper operator leads, so no lease ends and no window opens.
      expr: absent(taintkeeper_nodes_held)
      for: 5m
      labels:
        severity: critical
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
  labels: {{ .Values.monitoring.labels | toJson }}
spec:
  endpoints:
  - authorization:
      credentials:
        key: token
        name: taintkeeper-scraper
    interval: 30s
    port: metrics
    scheme: https
    tlsConfig:
      insecureSkipVerify: true
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/component: metrics
      app.kubernetes.io/name: taintkeeper
{{- end }}
