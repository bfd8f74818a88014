# Generated from config/ by make generate. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper-editor
rules:
- apiGroups:
  - taintkeeper.io
  resources:
  - nodetaintleases
  - maintenancewindows
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - taintkeeper.io
  resources:
  - taintpolicies
  - tolerationpolicies
  verbs:
  - get
  - list
  - watch
