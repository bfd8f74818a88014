apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: taintkeeper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: taintkeeper-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: taintkeeper
  namespace: taintkeeper-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: taintkeeper
subjects:
- kind: ServiceAccount
  name: taintkeeper
  namespace: taintkeeper-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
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
