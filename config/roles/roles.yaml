# Roles for people. Only the viewer is aggregated: to create a lease is to drain a node. See docs/security.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: taintkeeper-viewer
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [taintkeeper.io]
  resources: [nodetaintleases, maintenancewindows, taintpolicies, tolerationpolicies]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: taintkeeper-editor
rules:
- apiGroups: [taintkeeper.io]
  resources: [nodetaintleases, maintenancewindows]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [taintkeeper.io]
  resources: [taintpolicies, tolerationpolicies]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: taintkeeper-admin
rules:
- apiGroups: [taintkeeper.io]
  resources: [nodetaintleases, maintenancewindows, taintpolicies, tolerationpolicies]
  verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: taintkeeper-metrics-reader
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
