# Two tenants, each sealed on its own nodes. NoExecute also removes a pod that names its node, and a kubelet
# cannot give itself a node-restriction.kubernetes.io/ label. Applying this evicts other pods from those nodes.
# Each toleration has no effect written, so that it also covers the NoSchedule stage of the lease.
apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: tenant-blue
spec:
  owner: platform
  reason: Tenant blue shares no node
  nodeSelector:
    matchLabels: {node-restriction.kubernetes.io/tenant: blue}
  taints:
  - {key: example.com/tenant, value: blue, effect: NoExecute}
  permanent: true
---
apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata:
  name: tenant-blue
spec:
  owner: platform
  reason: Tenant blue shares no node
  namespaceSelector:
    matchLabels: {tenant: blue}
  tolerations:
  - {key: example.com/tenant, value: blue}
  placement:
    nodeSelector:
      matchLabels: {node-restriction.kubernetes.io/tenant: blue}
    mode: Required
  exclusive:
    action: Deny
---
apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata:
  name: tenant-green
spec:
  owner: platform
  reason: Tenant green shares no node
  nodeSelector:
    matchLabels: {node-restriction.kubernetes.io/tenant: green}
  taints:
  - {key: example.com/tenant, value: green, effect: NoExecute}
  permanent: true
---
apiVersion: taintkeeper.io/v1alpha1
kind: TolerationPolicy
metadata:
  name: tenant-green
spec:
  owner: platform
  reason: Tenant green shares no node
  namespaceSelector:
    matchLabels: {tenant: green}
  tolerations:
  - {key: example.com/tenant, value: green}
  placement:
    nodeSelector:
      matchLabels: {node-restriction.kubernetes.io/tenant: green}
    mode: Required
  exclusive:
    action: Deny
