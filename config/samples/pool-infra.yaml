# Ingress, logging and monitoring prefer the infrastructure nodes, and spill over when those are full or down.
# Anyone else who tolerates the taint is warned.
apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: infra
spec:
  owner: platform
  reason: Shared services stay clear of application load
  nodeSelector:
    matchExpressions:
    - {key: node-role.kubernetes.io/infra, operator: Exists}
  taints:
  - {key: node-role.kubernetes.io/infra, effect: NoSchedule}
  permanent: true
  # Nodes that register with the taint lose it with the lease.
  adoptionPolicy: IfPresent
---
apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata:
  name: infra
spec:
  owner: platform
  reason: Shared services stay clear of application load
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: In, values: [ingress, logging, monitoring]}
  tolerations:
  - {key: node-role.kubernetes.io/infra, effect: NoSchedule}
  placement:
    nodeSelector:
      matchExpressions:
      - {key: node-role.kubernetes.io/infra, operator: Exists}
    mode: Preferred
  exclusive:
    action: Warn
