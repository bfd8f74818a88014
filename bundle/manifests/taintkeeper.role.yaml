# Generated from config/ by make generate. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
rules:
- apiGroups:
  - ""
  resourceNames:
  - taintkeeper-ages
  resources:
  - configmaps
  verbs:
  - create
  - get
  - patch
- apiGroups:
  - ""
  resourceNames:
  - taintkeeper-webhook-certificate
  resources:
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - taintkeeper
  resources:
  - leases
  verbs:
  - get
  - update
