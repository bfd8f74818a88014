# Generated from config/ by make generate. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-admin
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
  - create
  - update
  - patch
  - delete
