# Generated from config/ by make generate. Do not edit.
# The work namespace, which a bundle cannot bring. If OLM put the operator elsewhere, change the subject's namespace.
apiVersion: v1
kind: Namespace
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
    pod-security.kubernetes.io/enforce: baseline
  name: taintkeeper-work
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: taintkeeper
  name: taintkeeper
  namespace: taintkeeper-work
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
  namespace: taintkeeper-work
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: taintkeeper-system
