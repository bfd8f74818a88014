# Generated from config/ by make generate. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-metrics-reader
rules:
- nonResourceURLs:
  - /metrics
  verbs:
  - get
