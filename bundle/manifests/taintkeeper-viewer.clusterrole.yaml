# Generated from config/ by make generate. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: taintkeeper-viewer
rules:
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  - maintenancewindows
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
