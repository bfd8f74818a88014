{{/* Generated from config/ by make generate. Do not edit. */}}
{{- if .Values.work.enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: {{ .Values.work.namespace | toJson }}
rules:
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - list
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: {{ .Values.work.namespace | toJson }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: {{ .Release.Namespace | toJson }}
{{- end }}
