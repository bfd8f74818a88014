{{/* Generated from config/ by make generate. Do not edit. */}}
{{- if .Values.workloadEdits }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: taintkeeper-workload-edits
rules:
- apiGroups:
  - apps
  resources:
  - daemonsets
  - deployments
  - statefulsets
  verbs:
  - patch
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: taintkeeper-workload-edits
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: taintkeeper-workload-edits
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
{{- end }}
