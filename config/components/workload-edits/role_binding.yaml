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
  namespace: taintkeeper-system
